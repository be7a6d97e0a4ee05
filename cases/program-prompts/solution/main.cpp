// The example assignment. Put your own solution and cases in its place.
//
// Print your name. Ask for the hours worked and the hourly rate. Say whether the week is "regular"
// or "overtime", and print the pay. Hours beyond 40 earn half as much again.

#include <iomanip>
#include <iostream>
using namespace std;

int main()
{
    const double FULL_WEEK = 40;
    double hours = 0, rate = 0;
    cout << "Homework 1, by the instructor" << endl;
    cout << "Enter the hours worked: ";
    cin >> hours;
    cout << "Enter the hourly rate: ";
    cin >> rate;

    double pay = hours * rate;
    if (hours > FULL_WEEK)
    {
        pay += (hours - FULL_WEEK) * rate / 2;
        cout << "This week is overtime." << endl;
    }
    else
    {
        cout << "This week is regular." << endl;
    }
    cout << fixed << setprecision(2) << "Pay: $" << pay << endl;
    return 0;
}
