// Castle defence, by Sample Student. Side 0 is castle 1 and side 1 is castle 2.
#include "castle.h"
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>

const int ROWS = 20;
const int COLS = 40;
const int MAX_SOLDIERS = 5;
const int MAX_STEPS = 1000;
const int FAR_AWAY = 100000;

// The five directions of each side, in the order in which they are tried.
const int ROW_STEP[2][5] = {{0, 1, 1, -1, -1}, {0, -1, -1, 1, 1}};
const int COL_STEP[2][5] = {{1, 1, 0, 0, 1}, {-1, -1, 0, 0, -1}};

bool onBoard(int row, int col) {
    return row >= 0 && row < ROWS && col >= 0 && col < COLS;
}

bool isFree(string grid[ROWS][COLS], int row, int col) {
    return onBoard(row, col) && grid[row][col] == "-";
}

// Fills in the grid and the settings. Returns what is wrong with a castle, or "".
string loadBoard(string input, string grid[ROWS][COLS], int castle[2][2], int health[2], int &limit) {
    ifstream in(input.c_str());
    bool found[2] = {false, false};
    string word;
    while (in >> word) {
        if (word == "C1H") {
            in >> health[0];
        } else if (word == "C2H") {
            in >> health[1];
        } else if (word == "NumSoldiers") {
            in >> limit;
        } else {
            int row, col;
            char comma;
            in >> row >> comma >> col;
            if (word == "C1" || word == "C2") {
                if (!onBoard(row, col)) return "was off the board.";
                if (grid[row][col] != "-") return "was placed on a covered cell.";
                int side = word == "C1" ? 0 : 1;
                grid[row][col] = word;
                castle[side][0] = row;
                castle[side][1] = col;
                found[side] = true;
            } else if (onBoard(row, col) && grid[row][col] != "-") {
                continue; // the cell is taken
            } else if (onBoard(row, col)) {
                grid[row][col] = word == "Rock" ? "**" : "~~";
            }
        }
    }
    if (!found[0] || !found[1]) return "was missing from the input file.";
    return "";
}

void printBoard(ostream &out, string grid[ROWS][COLS], int health[2], int soldiers[2]) {
    out << "  ";
    for (int col = 0; col < COLS; col++) out << setw(3) << col;
    out << "\n";
    for (int row = 0; row < ROWS; row++) {
        out << setw(2) << row;
        for (int col = 0; col < COLS; col++) out << setw(3) << grid[row][col];
        out << "\n";
    }
    out << "Castle 1 >> Health: " << health[0] << " >> Soldiers: " << soldiers[0] << " ~~**~~ ";
    out << "Castle 2 >> Health: " << health[1] << " >> Soldiers: " << soldiers[1] << endl;
}

// Returns the size of the army afterwards.
int issueSoldier(string grid[ROWS][COLS], int side, int home[2], int army[][2], int size, int limit) {
    if (size >= limit) return size;
    for (int d = 0; d < 5; d++) {
        int row = home[0] + ROW_STEP[side][d];
        int col = home[1] + COL_STEP[side][d];
        if (isFree(grid, row, col)) {
            grid[row][col] = side == 0 ? "1S" : "2S";
            army[size][0] = row;
            army[size][1] = col;
            return size + 1;
        }
    }
    return size;
}

int distanceTo(int row, int col, int enemy[2]) {
    int down = abs(row - enemy[0]);
    int across = abs(col - enemy[1]);
    return down * down + across * across;
}

bool inReach(int soldier[2], int enemy[2]) {
    int rowGap = abs(soldier[0] - enemy[0]);
    int colGap = abs(soldier[1] - enemy[1]);
    return rowGap <= 1 && colGap <= 1;
}

void attack(int &health) {
    if (health > 0) health--;
}

void moveSoldier(string grid[ROWS][COLS], int side, int soldier[2], int enemy[2]) {
    int best = FAR_AWAY;
    int bestRow = soldier[0];
    int bestCol = soldier[1];
    for (int d = 0; d < 5; d++) {
        int toRow = soldier[0] + ROW_STEP[side][d];
        int toCol = soldier[1] + COL_STEP[side][d];
        if (!isFree(grid, toRow, toCol)) continue;
        int away = distanceTo(toRow, toCol, enemy);
        if (away < best) {
            best = away;
            bestRow = toRow;
            bestCol = toCol;
        }
    }
    grid[soldier[0]][soldier[1]] = "-";
    grid[bestRow][bestCol] = side == 0 ? "1S" : "2S";
    soldier[0] = bestRow;
    soldier[1] = bestCol;
}

void armyActs(string grid[ROWS][COLS], int side, int army[][2], int size, int enemy[2], int health[2]) {
    for (int s = 0; s < size; s++) {
        if (inReach(army[s], enemy)) {
            attack(health[1 - side]);
            continue;
        }
        moveSoldier(grid, side, army[s], enemy);
    }
}

void printResult(ostream &out, int health[2]) {
    if ((health[0] > 0) == (health[1] > 0)) {
        out << "Draw " << health[0] << " " << health[1] << endl;
    } else {
        int winner = health[0] > 0 ? 0 : 1;
        out << "Castle " << winner + 1 << " won. It's health was: " << health[winner] << endl;
    }
}

void defense(string input, string output) {
    string grid[ROWS][COLS];
    for (int row = 0; row < ROWS; row++) {
        for (int col = 0; col < COLS; col++) grid[row][col] = "-";
    }
    int castle[2][2] = {};
    int army[2][MAX_SOLDIERS][2] = {};
    int health[2] = {0, 0};
    int soldiers[2] = {0, 0};
    int limit = 0;

    ofstream out(output.c_str());
    string problem = loadBoard(input, grid, castle, health, limit);
    if (problem != "") {
        out << "Error: during loading, one of the castles " << problem << endl;
        return;
    }
    printBoard(out, grid, health, soldiers); // as loaded

    int step = 0;
    while (health[0] > 0 && health[1] > 0 && step < MAX_STEPS) {
        step++;
        int size1 = issueSoldier(grid, 0, castle[0], army[0], soldiers[0], limit);
        int size2 = issueSoldier(grid, 1, castle[1], army[1], soldiers[1], limit);
        armyActs(grid, 0, army[0], size1, castle[1], health);
        armyActs(grid, 1, army[1], size2, castle[0], health);
        soldiers[0] = size1;
        soldiers[1] = size2;
        out << "Step: " << step << "\n";
        printBoard(out, grid, health, soldiers); // after the step
    }
    printResult(out, health);
}
