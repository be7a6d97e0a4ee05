// The example assignment. Put your own solution and cases in its place.
//
// Ask for a shift from 0 to 25. Copy message.txt to secret.txt, with each letter moved that far on
// in the alphabet, and print how many letters there were. If message.txt cannot be opened, say so
// on cerr and end with status 1.

#include <cctype>
#include <fstream>
#include <iostream>
using namespace std;

char shifted(char letter, int shift)
{
    char first = isupper(letter) ? 'A' : 'a';
    return first + (letter - first + shift) % 26;
}

int main()
{
    int shift = 0;
    cout << "Enter the shift: ";
    cin >> shift;

    ifstream message("message.txt");
    if (!message)
    {
        cerr << "Cannot open message.txt" << endl;
        return 1;
    }
    ofstream secret("secret.txt");
    int letters = 0;
    char next;
    while (message.get(next))
    {
        if (isalpha(next))
        {
            next = shifted(next, shift);
            letters++;
        }
        secret << next;
    }
    cout << "Letters shifted: " << letters << endl;
    return 0;
}
