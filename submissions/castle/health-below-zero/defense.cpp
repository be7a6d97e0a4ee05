// A place on the grid is one number: row * kCols + column. -1 is nowhere.
// A cell holds 0 for grass, 1 and 2 for castles, 3 and 4 for soldiers, 5 for rock, 6 for water.
#include <fstream>
#include <iomanip>
#include "castle.h"
using namespace std;

int place(int row, int col);
int neighbor(int grid[][kCols], int player, int from, int choice);
int gap(int a, int b);
void write_frame(ofstream &file, int grid[][kCols], int life[], int army_size[]);

void defense(string in_name, string out_name) {
  ifstream board(in_name);
  ofstream file(out_name);
  int grid[kRows][kCols] = {{0}};
  int base[3] = {-1, -1, -1}, life[3] = {0}, army_size[3] = {0}, army[3][5], max_army = 0;

  string line, error;
  while (error.empty() && getline(board, line)) {
    string name = line.substr(0, line.find(' '));
    int first = stoi(line.substr(name.size()));
    if (name == "NumSoldiers") {
      max_army = first;
    } else if (name == "C1H" || name == "C2H") {
      life[name[1] - '0'] = first;
    } else {
      int col = stoi(line.substr(line.find(',') + 1));
      int code = name == "C1" ? 1 : name == "C2" ? 2 : name == "Rock" ? 5 : 6;
      if (place(first, col) == -1) {
        if (code <= 2) error = "off the board";
      } else if (grid[first][col] != 0) {
        if (code <= 2) error = "placed on a covered cell";
      } else {
        grid[first][col] = code;
        if (code <= 2) base[code] = place(first, col);
      }
    }
  }
  if (error.empty() && (base[1] == -1 || base[2] == -1)) error = "missing from the input file";
  if (!error.empty()) {
    file << "Error: during loading, one of the castles was " + error + ".\n";
    return;
  }

  write_frame(file, grid, life, army_size);
  int steps = 0;
  do {
    for (int p = 1; p <= 2; p++) {
      int spot = -1;
      for (int k = 0; k < 5 && spot == -1; k++) spot = neighbor(grid, p, base[p], k);
      if (spot != -1 && army_size[p] < max_army) {
        army[p][army_size[p]++] = spot;
        grid[spot / kCols][spot % kCols] = p + 2;
      }
    }
    for (int p = 1; p <= 2; p++) {
      int other = 3 - p;
      for (int i = 0; i < army_size[p]; i++) {
        int now = army[p][i], next = now;
        if (gap(now, base[other]) < 4) {
          life[other] -= 1;
          continue;
        }
        for (int k = 0; k < 5; k++) {
          int spot = neighbor(grid, p, now, k);
          if (spot != -1 && (next == now || gap(spot, base[other]) < gap(next, base[other]))) next = spot;
        }
        grid[now / kCols][now % kCols] = 0;
        grid[next / kCols][next % kCols] = p + 2;
        army[p][i] = next;
      }
    }
    file << "Step: " << ++steps << "\n";
    write_frame(file, grid, life, army_size);
  } while (life[1] > 0 && life[2] > 0 && steps < 1000);

  if (life[1] > 0 && life[2] <= 0) {
    file << "Castle 1 won. It's health was: " << life[1] << "\n";
  } else if (life[2] > 0 && life[1] <= 0) {
    file << "Castle 2 won. It's health was: " << life[2] << "\n";
  } else {
    file << "Draw " << life[1] << " " << life[2] << "\n";
  }
}

int place(int row, int col) {
  if (row < 0 || col < 0 || row >= kRows || col >= kCols) return -1;
  return row * kCols + col;
}

// The free place in one of the player's five directions, or -1.
int neighbor(int grid[][kCols], int player, int from, int choice) {
  int moves[5][2] = {{0, 1}, {1, 1}, {1, 0}, {-1, 0}, {-1, 1}};
  int flip = player == 1 ? 1 : -1;
  int row = from / kCols + flip * moves[choice][0];
  int col = from % kCols + flip * moves[choice][1];
  if (place(row, col) == -1 || grid[row][col] != 0) return -1;
  return place(row, col);
}

// The distance between two places, squared.
int gap(int a, int b) {
  int rows = a / kCols - b / kCols, cols = a % kCols - b % kCols;
  return rows * rows + cols * cols;
}

void write_frame(ofstream &file, int grid[][kCols], int life[], int army_size[]) {
  string pictures[7] = {"  -", " C1", " C2", " 1S", " 2S", " **", " ~~"};
  file << "  ";
  for (int j = 0; j < kCols; j++) file << setw(3) << j;
  for (int i = 0; i < kRows; i++) {
    file << "\n" << setw(2) << i;
    for (int j = 0; j < kCols; j++) file << pictures[grid[i][j]];
  }
  for (int p = 1; p <= 2; p++) {
    file << (p == 1 ? "\n" : " ~~**~~ ");
    file << "Castle " << p << " >> Health: " << life[p] << " >> Soldiers: " << army_size[p];
  }
  file << "\n";
}
