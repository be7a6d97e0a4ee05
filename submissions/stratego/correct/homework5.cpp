/*
 * Name:        Sample Student (student@example.edu)
 * Section:     CSCE 1030.001
 * Date:        April 14
 * Description: Sets up a random board for 1030 Stratego and shows it in color.
 */

#include <cstdlib>
#include <ctime>
#include <iostream>
using namespace std;

const int SIZE = 5; // rows and columns of the board

enum Piece { EMPTY, MARSHAL, GENERAL, COLONEL, MAJOR, CAPTAIN, LIEUTENANT, SERGEANT, MINER, SPY, BOMB, FLAG };
enum Color { NONE, BLUE, RED };

void printIdentity();
void printIntroduction();
void initializeBoard(Piece pieces[][SIZE], Color colors[][SIZE], int size);
void assignPieces(Piece pieces[][SIZE], Color colors[][SIZE], int size);
void displayBoard(Piece pieces[][SIZE], Color colors[][SIZE], int size);
void assignSide(Piece pieces[][SIZE], Color colors[][SIZE], int size, Color side);
void placePiece(Piece pieces[][SIZE], int size, int topRow, Piece piece);

int main()
{
    Piece pieces[SIZE][SIZE]; // what stands on each square
    Color colors[SIZE][SIZE]; // whose it is

    srand(time(NULL));

    printIdentity();
    printIntroduction();
    initializeBoard(pieces, colors, SIZE);
    assignPieces(pieces, colors, SIZE);
    displayBoard(pieces, colors, SIZE);

    return 0;
}

// Prints the box that says who wrote this program.
void printIdentity()
{
    cout << "+------------------------------------------------+" << endl;
    cout << "|        Computer Science and Engineering        |" << endl;
    cout << "|         CSCE 1030 - Computer Science I         |" << endl;
    cout << "|  Sample Student   ss0001   student@example.edu |" << endl;
    cout << "+------------------------------------------------+" << endl << endl;
}

// Prints the title, the pieces and the rules.
void printIntroduction()
{
    cout << "      W e l c o m e   t o   1 0 3 0   S t r a t e g o" << endl << endl;
    cout << "The computer (BLUE) and you (RED) each get ten pieces:" << endl;
    cout << "   1 FLAG (F)" << endl;
    cout << "   3 BOMB (B)" << endl;
    cout << "   1 MARSHAL (1) or GENERAL (2)" << endl;
    cout << "   3 of COLONEL (3), MAJOR (4), CAPTAIN (5), LIEUTENANT (6), SERGEANT (7)" << endl;
    cout << "   1 MINER (8)" << endl;
    cout << "   1 SPY (S)" << endl;
    cout << "They are placed at random, but the FLAG is always in the back row." << endl;
    cout << "RED starts. On a turn you move one square (not diagonally) or strike." << endl;
    cout << "The higher rank wins, and 1 is the highest. The MINER clears a BOMB and" << endl;
    cout << "the SPY beats the MARSHAL and the GENERAL. FLAG and BOMB stay put." << endl;
    cout << "Hit the other FLAG and the game is over." << endl << endl;
}

// Makes every square empty and colorless.
void initializeBoard(Piece pieces[][SIZE], Color colors[][SIZE], int size)
{
    cout << "Initializing game board..." << endl;
    for (int row = 0; row < size; row++)
    {
        for (int col = 0; col < size; col++)
        {
            pieces[row][col] = EMPTY;
            colors[row][col] = NONE;
        }
    }
}

// Gives both sides their pieces.
void assignPieces(Piece pieces[][SIZE], Color colors[][SIZE], int size)
{
    cout << "Assigning BLUE pieces to board..." << endl;
    assignSide(pieces, colors, size, BLUE);
    cout << "Assigning RED  pieces to board..." << endl;
    assignSide(pieces, colors, size, RED);
}

// Fills one side's two rows with its ten pieces.
void assignSide(Piece pieces[][SIZE], Color colors[][SIZE], int size, Color side)
{
    int topRow = (side == BLUE) ? 0 : size - 2;
    int backRow = (side == BLUE) ? 0 : size - 1;

    // the flag goes first, while the back row still has room
    pieces[backRow][rand() % size] = FLAG;

    for (int i = 0; i < 3; i++)
    {
        placePiece(pieces, size, topRow, BOMB);
        placePiece(pieces, size, topRow, static_cast<Piece>(COLONEL + rand() % 5));
    }
    placePiece(pieces, size, topRow, rand() % 2 == 0 ? MARSHAL : GENERAL);
    placePiece(pieces, size, topRow, MINER);
    placePiece(pieces, size, topRow, SPY);

    for (int col = 0; col < size; col++)
    {
        colors[topRow][col] = side;
        colors[topRow + 1][col] = side;
    }
}

// Puts a piece on a random free square of topRow or the row below it.
void placePiece(Piece pieces[][SIZE], int size, int topRow, Piece piece)
{
    int row, col;
    do
    {
        row = topRow + rand() % 2;
        col = rand() % size;
    } while (pieces[row][col] != EMPTY);
    pieces[row][col] = piece;
}

// Prints the board with its labels, each piece in its side's color.
void displayBoard(Piece pieces[][SIZE], Color colors[][SIZE], int size)
{
    const char symbols[] = " 12345678SBF"; // in the order of Piece

    cout << "    1 2 3 4 5" << endl;
    cout << "  +-----------+" << endl;
    for (int row = 0; row < size; row++)
    {
        cout << static_cast<char>('A' + row) << " | ";
        for (int col = 0; col < size; col++)
        {
            if (colors[row][col] == BLUE)
                cout << "\033[1;34m";
            else if (colors[row][col] == RED)
                cout << "\033[1;31m";
            cout << symbols[pieces[row][col]] << "\033[0m ";
        }
        cout << "|" << endl;
    }
    cout << "  +-----------+" << endl;
}
