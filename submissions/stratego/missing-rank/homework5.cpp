//=====================================================================
// Name        : Fictional Freshman
// Section     : CSCE 1030.004
// Date        : April 15
// Description : Homework 5. Builds and prints the opening Stratego board.
//=====================================================================

#include <iostream>
#include <string>
#include <cstdlib>
#include <ctime>

using namespace std;

const int BOARD_SIZE = 5;
const string BLUE_INK = "\033[1;34m";
const string RED_INK = "\033[1;31m";
const string PLAIN_INK = "\033[0m";

enum GamePiece {Empty, Marshal, General, Colonel, Major, Captain, Lieutenant, Sergeant, Miner, Flag, Bomb, Spy};
enum GameColor {NoColor, Blue, Red};

// Displays the department, course and student
void displayStudent();
// Displays the introduction
void displayIntro();
// Sets the whole board to empty
void setEmpty(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size);
// Places all twenty pieces
void setPieces(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size);
// Displays the board
void displayBoard(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size);
// Chooses the piece to place, by its number from 0 to 9
GamePiece choosePiece(int number);

int main() {
    GamePiece board[BOARD_SIZE][BOARD_SIZE];
    GameColor color[BOARD_SIZE][BOARD_SIZE];

    srand((unsigned) time(0));
    displayStudent();
    displayIntro();
    setEmpty(board, color, BOARD_SIZE);
    setPieces(board, color, BOARD_SIZE);
    displayBoard(board, color, BOARD_SIZE);
    return 0;
}

void displayStudent() {
    cout << string(50, '=') << "\n";
    cout << "Department of Computer Science and Engineering\n";
    cout << "CSCE 1030.004\n";
    cout << "Fictional Freshman (ff0004) freshman@example.edu\n";
    cout << string(50, '=') << "\n\n";
}

void displayIntro() {
    cout << "1 0 3 0   S T R A T E G O\n\n";
    cout << "F Flag      B Bomb      1 Marshal      2 General     3 Colonel   4 Major\n";
    cout << "5 Captain   6 Lieutenant   7 Sergeant     8 Miner       S Spy\n\n";
    cout << "Both armies are set up at random, with the Flag in the back row. Take\n";
    cout << "turns to move or to strike, and capture the enemy Flag to end the game.\n\n";
}

void setEmpty(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size) {
    cout << "Initializing game board...\n";
    for (int x = 0; x < size; x++) {
        for (int y = 0; y < size; y++) {
            board[x][y] = Empty;
            color[x][y] = NoColor;
        }
    }
}

GamePiece choosePiece(int number) {
    switch (number) {
        case 0: return Flag;
        case 1: case 2: case 3: return Bomb;
        case 4: return GamePiece(rand() % 2 + 1);
        case 5: return Miner;
        case 6: return Spy;
        default: return GamePiece(rand() % (7 - 3) + 3); // ranks 3 to 7
    }
}

void setPieces(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size) {
    cout << "Assigning BLUE pieces to board...\n";
    for (int number = 0; number < 10; number++) {
        int x, y;
        do {
            x = (number == 0) ? 0 : rand() % 2;
            y = rand() % size;
        } while (board[x][y] != Empty);
        board[x][y] = choosePiece(number);
        color[x][y] = Blue;
    }

    cout << "Assigning RED pieces to board...\n";
    for (int number = 0; number < 10; number++) {
        int x, y;
        do {
            x = (number == 0) ? 4 : rand() % 2 + 3;
            y = rand() % size;
        } while (board[x][y] != Empty);
        board[x][y] = choosePiece(number);
        color[x][y] = Red;
    }
}

void displayBoard(GamePiece board[][BOARD_SIZE], GameColor color[][BOARD_SIZE], int size) {
    string letters = "ABCDE";
    cout << "\n    1 2 3 4 5\n";
    cout << "  -------------\n";
    for (int x = 0; x < size; x++) {
        cout << letters[x] << " | ";
        for (int y = 0; y < size; y++) {
            cout << (color[x][y] == Blue ? BLUE_INK : RED_INK);
            if (board[x][y] == Empty) cout << " ";
            else if (board[x][y] == Flag) cout << "F";
            else if (board[x][y] == Bomb) cout << "B";
            else if (board[x][y] == Spy) cout << "S";
            else cout << board[x][y];
            cout << PLAIN_INK << " ";
        }
        cout << "|\n";
    }
    cout << "  -------------\n";
}
