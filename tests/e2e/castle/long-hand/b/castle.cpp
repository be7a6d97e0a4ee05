/* castle.cpp
 * Loading, drawing and the game loop.
 * On the field: . empty, R rock, W water, A/B castles, a/b their soldiers
 */
#include "castle.h"
#include <iomanip>
#include <sstream>
using namespace std;

/* Reads the board file. Gives back the error, or "" if it was fine. */
string load_field(string name, char field[][40], int home1[], int home2[], int& hp1, int& hp2, int& limit)
{
    ifstream file(name);
    string line;
    int castles = 0;

    while (getline(file, line))
    {
        // get rid of the comma so the numbers are easy to read
        for (size_t i = 0; i < line.length(); i++)
        {
            if (line[i] == ',')
                line[i] = ' ';
        }
        stringstream ss(line);
        string type;
        int y = 0, x = 0;
        ss >> type;

        if (type == "C1H")
            ss >> hp1;
        else if (type == "C2H")
            ss >> hp2;
        else if (type == "NumSoldiers")
            ss >> limit;
        else if (type == "Rock")
        {
            ss >> y >> x;
            if (is_open(field, y, x))
                field[y][x] = 'R';
        }
        else if (type == "Water")
        {
            ss >> y >> x;
            if (is_open(field, y, x))
                field[y][x] = 'W';
        }
        else if (type == "C1" || type == "C2")
        {
            ss >> y >> x;
            if (y < 0 || y >= 20 || x < 0 || x >= 40)
                return "Error: during loading, one of the castles was off the board.";
            if (field[y][x] != '.')
                return "Error: during loading, one of the castles was placed on a covered cell.";
            if (type == "C1")
            {
                field[y][x] = 'A';
                home1[0] = y;
                home1[1] = x;
            }
            else
            {
                field[y][x] = 'B';
                home2[0] = y;
                home2[1] = x;
            }
            castles++;
        }
    }
    if (castles < 2)
        return "Error: during loading, one of the castles was missing from the input file.";
    return "";
}

/* Draws the field with the row and column numbers. */
void draw_field(ofstream& out, char field[][40], int hp1, int size1, int hp2, int size2)
{
    out << "  ";
    for (int x = 0; x < 40; x++)
        out << setw(3) << x;
    out << "\n";
    for (int y = 0; y < 20; y++)
    {
        out << setw(2) << y;
        for (int x = 0; x < 40; x++)
        {
            if (field[y][x] == 'R') out << " **";
            else if (field[y][x] == 'W') out << " ~~";
            else if (field[y][x] == 'A') out << " C1";
            else if (field[y][x] == 'B') out << " C2";
            else if (field[y][x] == 'a') out << " 1S";
            else if (field[y][x] == 'b') out << " 2S";
            else out << "  -";
        }
        out << "\n";
    }
    out << "Castle 1 >> Health: " << hp1 << " >> Soldiers: " << size1;
    out << " ~~**~~ ";
    out << "Castle 2 >> Health: " << hp2 << " >> Soldiers: " << size2 << "\n";
}

void defense(string input, string output)
{
    char field[20][40];
    int home1[2] = {0, 0}, home2[2] = {0, 0};
    int army1[5][2] = {}, army2[5][2] = {};
    int hp1 = 0, hp2 = 0, limit = 0, size1 = 0, size2 = 0;
    ofstream out(output);

    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 40; x++)
            field[y][x] = '.';

    string problem = load_field(input, field, home1, home2, hp1, hp2, limit);
    if (problem != "")
    {
        out << problem << "\n";
        return;
    }
    draw_field(out, field, hp1, size1, hp2, size2);

    for (int turn = 1; turn <= 1000; turn++)
    {
        if (size1 < limit)
            spawn_left_army(field, home1[0], home1[1], army1, size1);
        if (size2 < limit)
            spawn_right_army(field, home2[0], home2[1], army2, size2);

        left_army_turn(field, army1, size1, home2[0], home2[1], hp2);
        right_army_turn(field, army2, size2, home1[0], home1[1], hp1);

        out << "Step: " << turn << "\n";
        draw_field(out, field, hp1, size1, hp2, size2);
        if (hp1 == 0 || hp2 == 0)
            break;
    }

    if (hp1 == 0 && hp2 == 0)
        out << "Draw " << hp1 << " " << hp2 << "\n";
    else if (hp2 == 0)
        out << "Castle 1 won. It's health was: " << hp1 << "\n";
    else if (hp1 == 0)
        out << "Castle 2 won. It's health was: " << hp2 << "\n";
    else // ran out of turns
        out << "Draw " << hp1 << " " << hp2 << "\n";
}
