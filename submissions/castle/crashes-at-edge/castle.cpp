#include "castle.h"

#include <fstream>
#include <iomanip>

using namespace std;

/** Says whether a position exists. */
bool isValid(int row, int column)
{
    return row >= 0 and row < NUM_ROWS and column >= 0 and column < NUM_COLUMNS;
}

/** Says whether nothing is at a position. */
bool isEmpty(Board board, unsigned row, unsigned column)
{
    return board[row][column].empty();
}

/**
 * Puts a soldier on an empty position next to (row, column), and changes those to it: the first
 * such position, or with chase the nearest to the enemy. Returns false if there is none.
 */
bool putSoldier(Board board, int player, int &row, int &column, bool chase, int enemyRow, int enemyColumn)
{
    const int rowChange[2][5] = {{0, 1, 1, -1, -1}, {0, -1, -1, 1, 1}};
    const int columnChange[2][5] = {{1, 1, 0, 0, 1}, {-1, -1, 0, 0, -1}};
    int chosen = -1;
    int chosenScore = 0;
    for (int option = 0; option < 5; option++)
    {
        int r = row + rowChange[player][option];
        int c = column + columnChange[player][option];
        int score = chase ? (r - enemyRow) * (r - enemyRow) + (c - enemyColumn) * (c - enemyColumn) : 0;
        if (isEmpty(board, r, c) and isValid(r, c) and (chosen == -1 or score < chosenScore))
        {
            chosen = option;
            chosenScore = score;
        }
    }
    if (chosen == -1)
    {
        return false;
    }
    row += rowChange[player][chosen];
    column += columnChange[player][chosen];
    board[row][column] = to_string(player + 1) + "S";
    return true;
}

/** Writes the board and the line under it. */
void display(ofstream &outFile, Board board, int health[], int armySize[])
{
    outFile << "  ";
    for (int c = 0; c < NUM_COLUMNS; c++)
    {
        outFile << setw(3) << c;
    }
    for (int r = 0; r < NUM_ROWS; r++)
    {
        outFile << '\n' << setw(2) << r;
        for (const string &cell : board[r])
        {
            outFile << setw(3) << (cell.empty() ? "-" : cell);
        }
    }
    outFile << "\nCastle 1 >> Health: " << health[0] << " >> Soldiers: " << armySize[0] << " ~~**~~ "
            << "Castle 2 >> Health: " << health[1] << " >> Soldiers: " << armySize[1] << endl;
}

/** Plays the game. */
void defense(string input, string output)
{
    ifstream inFile(input);
    ofstream outFile(output);
    Board board;
    int castleRow[2] = {-1, -1}, castleColumn[2] = {-1, -1};
    int health[2], armySize[2] = {0, 0}, soldierRow[2][5], soldierColumn[2][5], maxSoldiers;

    string item;
    for (inFile >> item; inFile and item != "C1H"; inFile >> item)
    {
        int r, c;
        char separator;
        inFile >> r >> separator >> c;
        bool isCastle = item.size() == 2;
        if (isValid(r, c) and isEmpty(board, r, c))
        {
            board[r][c] = isCastle ? item : item == "Water" ? "~~" : "**";
            if (isCastle)
            {
                castleRow[item == "C2"] = r;
                castleColumn[item == "C2"] = c;
            }
        }
        else if (isCastle)
        {
            outFile << "Error: during loading, one of the castles was "
                    << (isValid(r, c) ? "placed on a covered cell." : "off the board.") << endl;
            return;
        }
    }
    inFile >> health[0] >> item >> health[1] >> item >> maxSoldiers;
    if (castleRow[0] == -1 or castleRow[1] == -1)
    {
        outFile << "Error: during loading, one of the castles was missing from the input file." << endl;
        return;
    }

    display(outFile, board, health, armySize);
    for (int step = 1; step <= 1000 and health[0] > 0 and health[1] > 0; step++)
    {
        for (int player = 0; player < 2; player++)
        {
            int r = castleRow[player], c = castleColumn[player];
            if (armySize[player] < maxSoldiers and putSoldier(board, player, r, c, false, 0, 0))
            {
                soldierRow[player][armySize[player]] = r;
                soldierColumn[player][armySize[player]] = c;
                armySize[player]++;
            }
        }
        for (int player = 0, enemy = 1; player < 2; player++, enemy--)
        {
            for (int n = 0; n < armySize[player]; n++)
            {
                int r = soldierRow[player][n], c = soldierColumn[player][n];
                if (abs(r - castleRow[enemy]) < 2 and abs(c - castleColumn[enemy]) < 2)
                {
                    health[enemy] = max(0, health[enemy] - 1);
                }
                else if (putSoldier(board, player, soldierRow[player][n], soldierColumn[player][n], true,
                                    castleRow[enemy], castleColumn[enemy]))
                {
                    board[r][c].clear();
                }
            }
        }
        outFile << "Step: " << step << endl;
        display(outFile, board, health, armySize);
    }

    if ((health[0] == 0) != (health[1] == 0))
    {
        outFile << "Castle " << (health[0] == 0 ? 2 : 1) << " won. It's health was: " << health[0] + health[1] << endl;
    }
    else
    {
        outFile << "Draw " << health[0] << ' ' << health[1] << endl;
    }
}
