// A wrong solution. A student whose outputs equal its outputs is shown hint.txt.

#include <fstream>
#include <iomanip>
#include <iostream>
using namespace std;

// Prints the summary of the scores in a stream.
void summarise(istream& in)
{
    int count = 0;
    double score, total = 0, lowest = 0, highest = 0;
    while (in >> score)
    {
        if (score < lowest) lowest = score;
        if (count == 0 || score > highest) highest = score;
        total += score;
        count++;
    }

    cout << "Count: " << count << endl;
    if (count > 0)
    {
        cout << fixed << setprecision(2);
        cout << "Lowest: " << lowest << endl;
        cout << "Highest: " << highest << endl;
        cout << "Mean: " << total / count << endl;
    }
}

int main(int argc, char* argv[])
{
    if (argc > 1)
    {
        ifstream file(argv[1]);
        summarise(file);
    }
    else
    {
        summarise(cin);
    }
    return 0;
}
