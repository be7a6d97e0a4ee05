// castle.cpp -- plays the castle game and writes every step to a file
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include "castle.h"
using namespace std;

const int NUM_ROWS = 20;
const int NUM_COLS = 40;
const int NUM_CHOICES = 5;
const int MAX_ARMY = 5;
const int MAX_STEPS = 1000;
const int BLOCKED = -1;

// What can be in a cell
const int EMPTY = 0;
const int ROCK = 1;
const int WATER = 2;
const int CASTLE_ONE = 3;
const int CASTLE_TWO = 4;
const int SOLDIER_ONE = 5;
const int SOLDIER_TWO = 6;

// Results of loading
const int LOAD_OK = 0;
const int LOAD_MISSING = 1;
const int LOAD_COVERED = 2;
const int LOAD_OFF_BOARD = 3;

// Returns true if row, col is inside the grid
bool inBounds(int row, int col) {
  bool rowOk = row >= 0 && row < NUM_ROWS;
  bool colOk = col >= 0 && col < NUM_COLS;
  return rowOk && colOk;
}

// Changes row and col to the neighbor that is this team's choice number
void applyChoice(int team, int choice, int &row, int &col) {
  if (team == SOLDIER_ONE) {
    switch (choice) {
      case 0:  // right
        col++;
        break;
      case 1:  // down-right
        row++;
        col++;
        break;
      case 2:  // down
        row++;
        break;
      case 3:  // up
        row--;
        break;
      case 4:  // up-right
        row--;
        col++;
        break;
    }
  } else {
    switch (choice) {
      case 0:  // left
        col--;
        break;
      case 1:  // up-left
        row--;
        col--;
        break;
      case 2:  // up
        row--;
        break;
      case 3:  // down
        row++;
        break;
      case 4:  // down-left
        row++;
        col--;
        break;
    }
  }
}

// Fills the grid and the settings from the file and returns a LOAD_ result
int loadGame(string fileName, int grid[NUM_ROWS][NUM_COLS], int castleRow[], int castleCol[],
             int health[], int &armyLimit) {
  ifstream inFile(fileName.c_str());
  bool foundOne = false;
  bool foundTwo = false;
  int result = LOAD_OK;
  string label;

  inFile >> label;
  while (inFile && label != "C1H" && result == LOAD_OK) {
    int row = 0;
    int col = 0;
    char separator;
    inFile >> row >> separator >> col;
    bool isCastle = label == "C1" || label == "C2";

    if (!inBounds(row, col)) {
      if (isCastle) {
        result = LOAD_OFF_BOARD;
      }
    } else if (grid[row][col] != EMPTY) {
      if (isCastle) {
        result = LOAD_COVERED;
      }
    } else if (label == "C1") {
      grid[row][col] = CASTLE_ONE;
      castleRow[0] = row;
      castleCol[0] = col;
      foundOne = true;
    } else if (label == "C2") {
      grid[row][col] = CASTLE_TWO;
      castleRow[1] = row;
      castleCol[1] = col;
      foundTwo = true;
    } else if (label == "Rock") {
      grid[row][col] = ROCK;
    } else {
      grid[row][col] = WATER;
    }
    inFile >> label;
  }

  // The three settings always come last
  inFile >> health[0] >> label >> health[1] >> label >> armyLimit;
  if (result == LOAD_OK && (!foundOne || !foundTwo)) {
    result = LOAD_MISSING;
  }
  return result;
}

// Writes the grid and the status line
void showGame(ofstream &outFile, int grid[NUM_ROWS][NUM_COLS], int health[], int armySize[]) {
  outFile << "  ";
  for (int col = 0; col < NUM_COLS; col++) {
    outFile << setw(3) << col;
  }
  outFile << '\n';
  for (int row = 0; row < NUM_ROWS; row++) {
    outFile << setw(2) << row;
    for (int col = 0; col < NUM_COLS; col++) {
      switch (grid[row][col]) {
        case ROCK:        outFile << " **"; break;
        case WATER:       outFile << " ~~"; break;
        case CASTLE_ONE:  outFile << " C1"; break;
        case CASTLE_TWO:  outFile << " C2"; break;
        case SOLDIER_ONE: outFile << " 1S"; break;
        case SOLDIER_TWO: outFile << " 2S"; break;
        default:          outFile << "  -";
      }
    }
    outFile << '\n';
  }
  outFile << "Castle 1 >> Health: " << health[0] << " >> Soldiers: " << armySize[0]
          << " ~~**~~ Castle 2 >> Health: " << health[1] << " >> Soldiers: " << armySize[1] << '\n';
}

// Tries to put one new soldier beside the castle
void issueSoldier(int grid[NUM_ROWS][NUM_COLS], int team, int homeRow, int homeCol,
                  int armyRow[], int armyCol[], int &size) {
  bool placed = false;
  int choice = 0;
  while (!placed && choice < NUM_CHOICES) {
    int row = homeRow;
    int col = homeCol;
    applyChoice(team, choice, row, col);
    if (inBounds(row, col) && grid[row][col] == EMPTY) {
      grid[row][col] = team;
      armyRow[size] = row;
      armyCol[size] = col;
      size++;
      placed = true;
    }
    choice++;
  }
}

// Moves one soldier to the free cell nearest the target
void moveSoldier(int grid[NUM_ROWS][NUM_COLS], int team, int &row, int &col, int targetRow, int targetCol) {
  int distances[NUM_CHOICES];
  for (int i = 0; i < NUM_CHOICES; i++) {
    int nextRow = row;
    int nextCol = col;
    applyChoice(team, i, nextRow, nextCol);
    if (inBounds(nextRow, nextCol) && grid[nextRow][nextCol] == EMPTY) {
      int rowGap = nextRow - targetRow;
      int colGap = nextCol - targetCol;
      distances[i] = rowGap * rowGap + colGap * colGap;
    } else {
      distances[i] = BLOCKED;
    }
  }

  // Find the smallest one
  bool canMove = false;
  int bestChoice = 0;
  int index = 0;
  while (index < NUM_CHOICES) {
    if (distances[index] != BLOCKED && (!canMove || distances[index] < distances[bestChoice])) {
      bestChoice = index;
      canMove = true;
    }
    index++;
  }

  if (canMove) {
    grid[row][col] = EMPTY;
    applyChoice(team, bestChoice, row, col);
    grid[row][col] = team;
  }
}

// Lets each soldier of one army attack or move, oldest first
void takeTurn(int grid[NUM_ROWS][NUM_COLS], int team, int armyRow[], int armyCol[], int size,
              int targetRow, int targetCol, int &targetHealth) {
  int current = 0;
  while (current < size) {
    bool rowClose = abs(armyRow[current] - targetRow) <= 1;
    bool colClose = abs(armyCol[current] - targetCol) <= 1;
    if (rowClose && colClose) {
      if (targetHealth > 0) {
        targetHealth--;
      }
    } else {
      moveSoldier(grid, team, armyRow[current], armyCol[current], targetRow, targetCol);
    }
    current++;
  }
}

void defense(string inputName, string outputName) {
  int grid[NUM_ROWS][NUM_COLS] = {{EMPTY}};
  int castleRow[2] = {0, 0};
  int castleCol[2] = {0, 0};
  int health[2] = {0, 0};
  int armySize[2] = {0, 0};
  int armyRow[2][MAX_ARMY] = {{0}};
  int armyCol[2][MAX_ARMY] = {{0}};
  int armyLimit = 0;
  ofstream outFile(outputName.c_str());

  switch (loadGame(inputName, grid, castleRow, castleCol, health, armyLimit)) {
    case LOAD_MISSING:
      outFile << "Error: during loading, one of the castles was missing from the input file.\n";
      return;
    case LOAD_COVERED:
      outFile << "Error: during loading, one of the castles was placed on a covered cell.\n";
      return;
    case LOAD_OFF_BOARD:
      outFile << "Error: during loading, one of the castles was off the board.\n";
      return;
  }
  showGame(outFile, grid, health, armySize);

  int stepCount = 0;
  bool gameOver = false;
  while (!gameOver) {
    if (armySize[0] < armyLimit) {
      issueSoldier(grid, SOLDIER_ONE, castleRow[0], castleCol[0], armyRow[0], armyCol[0], armySize[0]);
    }
    if (armySize[1] < armyLimit) {
      issueSoldier(grid, SOLDIER_TWO, castleRow[1], castleCol[1], armyRow[1], armyCol[1], armySize[1]);
    }
    takeTurn(grid, SOLDIER_ONE, armyRow[0], armyCol[0], armySize[0], castleRow[1], castleCol[1], health[1]);
    takeTurn(grid, SOLDIER_TWO, armyRow[1], armyCol[1], armySize[1], castleRow[0], castleCol[0], health[0]);

    stepCount++;
    outFile << "Step: " << stepCount << '\n';
    showGame(outFile, grid, health, armySize);
    gameOver = health[0] == 0 || health[1] == 0 || stepCount >= MAX_STEPS;
  }

  bool oneStanding = health[0] > 0;
  bool twoStanding = health[1] > 0;
  if (oneStanding && !twoStanding) {
    outFile << "Castle 1 won. It's health was: " << health[0] << '\n';
  } else if (twoStanding && !oneStanding) {
    outFile << "Castle 2 won. It's health was: " << health[1] << '\n';
  } else {
    outFile << "Draw " << health[0] << " " << health[1] << '\n';
  }
}
