/* Everything that touches the field. Teams are 0 and 1. */
#include <iomanip>
#include <ostream>
#include "castle.h"

// team 1 goes the opposite way
static const int DY[] = {0, 1, 1, -1, -1};
static const int DX[] = {1, 1, 0, 0, 1};

bool inside(int y, int x) { return 0 <= y && y < HEIGHT && 0 <= x && x < WIDTH; }

void show(std::ostream& os, Field f, const int hp[], const int n[])
{
  const std::string symbol[] = {"-", "**", "~~", "C1", "C2", "1S", "2S"};
  os << "  ";
  for (int x = 0; x < WIDTH; ++x) os << std::setw(2) << x;
  for (int y = 0; y < HEIGHT; ++y) {
    os << '\n' << std::setw(2) << y;
    for (int x = 0; x < WIDTH; ++x) os << std::setw(2) << symbol[f[y][x]];
  }
  os << "\nCastle 1 >> Health: " << hp[0] << " >> Soldiers: " << n[0]
     << "  ~~**~~  Castle 2 >> Health: " << hp[1] << " >> Soldiers: " << n[1] << "\n\n";
}

void spawn(Field f, int team, int y, int x, int ys[], int xs[], int& n)
{
  int sign = team ? -1 : 1;
  for (int i = 0; i < 5; ++i) {
    int ny = y + sign * DY[i], nx = x + sign * DX[i];
    if (inside(ny, nx) && f[ny][nx] == EMPTY) {
      f[ny][nx] = team ? SOLDIER_2 : SOLDIER_1;
      ys[n] = ny;
      xs[n++] = nx;
      return;
    }
  }
}

void take_turn(Field f, int team, int& y, int& x, int goal_y, int goal_x, int& goal_hp)
{
  if ((y - goal_y) * (y - goal_y) + (x - goal_x) * (x - goal_x) <= 2) {
    goal_hp = goal_hp > 0 ? goal_hp - 1 : 0;
    return;
  }
  int sign = team ? -1 : 1, pick = -1, least = 0;
  for (int i = 0; i < 5; ++i) {
    int ny = y + sign * DY[i], nx = x + sign * DX[i];
    if (!inside(ny, nx) || f[ny][nx] != EMPTY) continue;
    int d = (ny - goal_y) * (ny - goal_y) + (nx - goal_x) * (nx - goal_x);
    if (pick < 0 || d < least) { pick = i; least = d; }
  }
  if (pick < 0) return;
  f[y][x] = EMPTY;
  y += sign * DY[pick];
  x += sign * DX[pick];
  f[y][x] = team ? SOLDIER_2 : SOLDIER_1;
}
