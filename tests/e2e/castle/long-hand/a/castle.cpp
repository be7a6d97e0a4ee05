// Project 3 - Castle Defense
// Two castles send soldiers at each other until one falls.
#include <fstream>
#include <iomanip>
#include <string>
#include "castle.h"
using namespace std;

// distance between two spots (squared)
int dist(int r1, int c1, int r2, int c2) {
    return (r1 - r2) * (r1 - r2) + (c1 - c2) * (c1 - c2);
}

// prints the board and the line under it
void printBoard(ofstream &fout, string board[20][40], int h1, int h2, int n1, int n2) {
    fout << "  ";
    for (int j = 0; j < 40; j++) {
        fout << setw(3) << j;
    }
    fout << endl;
    for (int i = 0; i < 20; i++) {
        fout << setw(2) << i;
        for (int j = 0; j < 40; j++) {
            fout << setw(3) << board[i][j];
        }
        fout << endl;
    }
    fout << "Castle 1 >> Health: " << h1 << " >> Soldiers: " << n1 << " ~~**~~ ";
    fout << "Castle 2 >> Health: " << h2 << " >> Soldiers: " << n2 << endl;
}

// castle 1 makes a soldier
void issue1(string board[20][40], int r, int c, int rows[], int cols[], int &n) {
    if (c + 1 < 40 && board[r][c + 1] == "-") { // right
        board[r][c + 1] = "1S";
        rows[n] = r; cols[n] = c + 1;
        n++;
    } else if (r + 1 < 20 && c + 1 < 40 && board[r + 1][c + 1] == "-") { // down right
        board[r + 1][c + 1] = "1S";
        rows[n] = r + 1; cols[n] = c + 1;
        n++;
    } else if (r + 1 < 20 && board[r + 1][c] == "-") { // down
        board[r + 1][c] = "1S";
        rows[n] = r + 1; cols[n] = c;
        n++;
    } else if (r - 1 >= 0 && board[r - 1][c] == "-") { // up
        board[r - 1][c] = "1S";
        rows[n] = r - 1; cols[n] = c;
        n++;
    } else if (r - 1 >= 0 && c + 1 < 40 && board[r - 1][c + 1] == "-") { // up right
        board[r - 1][c + 1] = "1S";
        rows[n] = r - 1; cols[n] = c + 1;
        n++;
    }
}

// castle 2 makes a soldier
void issue2(string board[20][40], int r, int c, int rows[], int cols[], int &n) {
    if (c - 1 >= 0 && board[r][c - 1] == "-") { // left
        board[r][c - 1] = "2S";
        rows[n] = r; cols[n] = c - 1;
        n++;
    } else if (r - 1 >= 0 && c - 1 >= 0 && board[r - 1][c - 1] == "-") { // up left
        board[r - 1][c - 1] = "2S";
        rows[n] = r - 1; cols[n] = c - 1;
        n++;
    } else if (r - 1 >= 0 && board[r - 1][c] == "-") { // up
        board[r - 1][c] = "2S";
        rows[n] = r - 1; cols[n] = c;
        n++;
    } else if (r + 1 < 20 && board[r + 1][c] == "-") { // down
        board[r + 1][c] = "2S";
        rows[n] = r + 1; cols[n] = c;
        n++;
    } else if (r + 1 < 20 && c - 1 >= 0 && board[r + 1][c - 1] == "-") { // down left
        board[r + 1][c - 1] = "2S";
        rows[n] = r + 1; cols[n] = c - 1;
        n++;
    }
}

// is a castle 1 soldier touching castle 2?
bool canAttack1(int r, int c, int c2r, int c2c) {
    if (r == c2r - 1 && c == c2c - 1) return true;
    if (r == c2r - 1 && c == c2c) return true;
    if (r == c2r - 1 && c == c2c + 1) return true;
    if (r == c2r && c == c2c - 1) return true;
    if (r == c2r && c == c2c + 1) return true;
    if (r == c2r + 1 && c == c2c - 1) return true;
    if (r == c2r + 1 && c == c2c) return true;
    if (r == c2r + 1 && c == c2c + 1) return true;
    return false;
}

// is a castle 2 soldier touching castle 1?
bool canAttack2(int r, int c, int c1r, int c1c) {
    if (r == c1r - 1 && c == c1c - 1) return true;
    if (r == c1r - 1 && c == c1c) return true;
    if (r == c1r - 1 && c == c1c + 1) return true;
    if (r == c1r && c == c1c - 1) return true;
    if (r == c1r && c == c1c + 1) return true;
    if (r == c1r + 1 && c == c1c - 1) return true;
    if (r == c1r + 1 && c == c1c) return true;
    if (r == c1r + 1 && c == c1c + 1) return true;
    return false;
}

// moves one castle 1 soldier toward castle 2
void move1(string board[20][40], int &r, int &c, int c2r, int c2c) {
    int best = 99999;
    int newR = r, newC = c;
    // right
    if (c + 1 < 40 && board[r][c + 1] == "-" && dist(r, c + 1, c2r, c2c) < best) {
        best = dist(r, c + 1, c2r, c2c);
        newR = r; newC = c + 1;
    }
    // down right
    if (r + 1 < 20 && c + 1 < 40 && board[r + 1][c + 1] == "-" && dist(r + 1, c + 1, c2r, c2c) < best) {
        best = dist(r + 1, c + 1, c2r, c2c);
        newR = r + 1; newC = c + 1;
    }
    // down
    if (r + 1 < 20 && board[r + 1][c] == "-" && dist(r + 1, c, c2r, c2c) < best) {
        best = dist(r + 1, c, c2r, c2c);
        newR = r + 1; newC = c;
    }
    // up
    if (r - 1 >= 0 && board[r - 1][c] == "-" && dist(r - 1, c, c2r, c2c) < best) {
        best = dist(r - 1, c, c2r, c2c);
        newR = r - 1; newC = c;
    }
    // up right
    if (r - 1 >= 0 && c + 1 < 40 && board[r - 1][c + 1] == "-" && dist(r - 1, c + 1, c2r, c2c) < best) {
        best = dist(r - 1, c + 1, c2r, c2c);
        newR = r - 1; newC = c + 1;
    }
    board[r][c] = "-";
    r = newR;
    c = newC;
    board[r][c] = "1S";
}

// moves one castle 2 soldier toward castle 1
void move2(string board[20][40], int &r, int &c, int c1r, int c1c) {
    int best = 99999;
    int newR = r, newC = c;
    // left
    if (c - 1 >= 0 && board[r][c - 1] == "-" && dist(r, c - 1, c1r, c1c) < best) {
        best = dist(r, c - 1, c1r, c1c);
        newR = r; newC = c - 1;
    }
    // up left
    if (r - 1 >= 0 && c - 1 >= 0 && board[r - 1][c - 1] == "-" && dist(r - 1, c - 1, c1r, c1c) < best) {
        best = dist(r - 1, c - 1, c1r, c1c);
        newR = r - 1; newC = c - 1;
    }
    // up
    if (r - 1 >= 0 && board[r - 1][c] == "-" && dist(r - 1, c, c1r, c1c) < best) {
        best = dist(r - 1, c, c1r, c1c);
        newR = r - 1; newC = c;
    }
    // down
    if (r + 1 < 20 && board[r + 1][c] == "-" && dist(r + 1, c, c1r, c1c) < best) {
        best = dist(r + 1, c, c1r, c1c);
        newR = r + 1; newC = c;
    }
    // down left
    if (r + 1 < 20 && c - 1 >= 0 && board[r + 1][c - 1] == "-" && dist(r + 1, c - 1, c1r, c1c) < best) {
        best = dist(r + 1, c - 1, c1r, c1c);
        newR = r + 1; newC = c - 1;
    }
    board[r][c] = "-";
    r = newR;
    c = newC;
    board[r][c] = "2S";
}

void defense(string input, string output) {
    ifstream fin(input);
    ofstream fout(output);
    string board[20][40];
    for (int i = 0; i < 20; i++) {
        for (int j = 0; j < 40; j++) {
            board[i][j] = "-";
        }
    }

    // read the file
    int c1r = -1, c1c = -1, c2r = -1, c2c = -1;
    int h1 = 0, h2 = 0, maxSoldiers = 0;
    string word;
    int r, c;
    char comma;
    while (fin >> word) {
        if (word == "C1") {
            fin >> r >> comma >> c;
            if (r < 0 || r > 19 || c < 0 || c > 39) {
                fout << "Error: during loading, one of the castles was off the board." << endl;
                return;
            }
            if (board[r][c] != "-") {
                fout << "Error: during loading, one of the castles was placed on a covered cell." << endl;
                return;
            }
            board[r][c] = "C1";
            c1r = r;
            c1c = c;
        } else if (word == "C2") {
            fin >> r >> comma >> c;
            if (r < 0 || r > 19 || c < 0 || c > 39) {
                fout << "Error: during loading, one of the castles was off the board." << endl;
                return;
            }
            if (board[r][c] != "-") {
                fout << "Error: during loading, one of the castles was placed on a covered cell." << endl;
                return;
            }
            board[r][c] = "C2";
            c2r = r;
            c2c = c;
        } else if (word == "Rock") {
            fin >> r >> comma >> c;
            if (r >= 0 && r < 20 && c >= 0 && c < 40 && board[r][c] == "-") {
                board[r][c] = "**";
            }
        } else if (word == "Water") {
            fin >> r >> comma >> c;
            if (r >= 0 && r < 20 && c >= 0 && c < 40 && board[r][c] == "-") {
                board[r][c] = "~~";
            }
        } else if (word == "C1H") {
            fin >> h1;
        } else if (word == "C2H") {
            fin >> h2;
        } else if (word == "NumSoldiers") {
            fin >> maxSoldiers;
        }
    }
    if (c1r == -1 || c2r == -1) {
        fout << "Error: during loading, one of the castles was missing from the input file." << endl;
        return;
    }

    // where the soldiers are, oldest first
    int rows1[5] = {0}, cols1[5] = {0}, rows2[5] = {0}, cols2[5] = {0};
    int n1 = 0, n2 = 0;
    printBoard(fout, board, h1, h2, n1, n2);

    // play the game
    int step = 0;
    while (h1 > 0 && h2 > 0 && step < 1000) {
        step++;
        if (n1 < maxSoldiers) {
            issue1(board, c1r, c1c, rows1, cols1, n1);
        }
        if (n2 < maxSoldiers) {
            issue2(board, c2r, c2c, rows2, cols2, n2);
        }
        for (int i = 0; i < n1; i++) {
            if (canAttack1(rows1[i], cols1[i], c2r, c2c)) {
                if (h2 > 0) h2--;
            } else {
                move1(board, rows1[i], cols1[i], c2r, c2c);
            }
        }
        for (int i = 0; i < n2; i++) {
            if (canAttack2(rows2[i], cols2[i], c1r, c1c)) {
                if (h1 > 0) h1--;
            } else {
                move2(board, rows2[i], cols2[i], c1r, c1c);
            }
        }
        fout << "Step: " << step << endl;
        printBoard(fout, board, h1, h2, n1, n2);
    }

    // who won
    if (h1 > 0 && h2 == 0) {
        fout << "Castle 1 won. It's health was: " << h1 << endl;
    } else if (h2 > 0 && h1 == 0) {
        fout << "Castle 2 won. It's health was: " << h2 << endl;
    } else {
        fout << "Draw " << h1 << " " << h2 << endl;
    }
    fin.close();
    fout.close();
}
