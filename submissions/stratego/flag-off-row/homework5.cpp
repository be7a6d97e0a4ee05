/* Imaginary Undergrad, CSCE 1030 section 005, April 16
   Homework 5: shuffle two Stratego armies onto a board and print it */

#include <ctime>
#include <iomanip>
#include <iostream>
#include <random>
using namespace std;

enum piece_t { NOTHING, P1, P2, P3, P4, P5, P6, P7, P8, P_SPY, P_BOMB, P_FLAG };
enum color_t { WHITE = 37, BLUE = 34, RED = 31 };

const int LENGTH = 5;

// who_am_i: prints my details
void who_am_i()
{
  cout << left;
  cout << "| " << setw(44) << "Computer Science and Engineering" << "|\n";
  cout << "| " << setw(44) << "CSCE 1030" << "|\n";
  cout << "| " << setw(44) << "Imaginary Undergrad" << "|\n";
  cout << "| " << setw(44) << "iu0005, undergrad@example.edu" << "|\n\n";
}

// how_to_play: prints the rules
void how_to_play()
{
  cout << "--- 1030 Stratego ---\n"
       << "From strongest to weakest: Marshal, General, Colonel, Major, Captain,\n"
       << "Lieutenant, Sergeant, Miner, Spy. Your Bombs and your Flag cannot move.\n"
       << "The set-up is random and the Flag starts in the back\n"
       << "row. Strike the computer's Flag before it gets yours.\n\n";
}

// reset: takes everything off the board
void reset(piece_t what[LENGTH][LENGTH], color_t who[LENGTH][LENGTH], const int length)
{
  cout << "Initialising the board\n";
  for (int r = 0; r < length; r++)
    for (int c = 0; c < length; c++)
    {
      what[r][c] = NOTHING;
      who[r][c] = WHITE;
    }
}

// shuffle_in: lines each army up in order, then swaps its pieces around
void shuffle_in(piece_t what[LENGTH][LENGTH], color_t who[LENGTH][LENGTH], const int length)
{
  default_random_engine dice(time(nullptr));
  uniform_int_distribution<int> top_rank(P1, P2), mid_rank(P3, P7), spot(0, 2 * length - 1);

  for (int back = 0; back < length; back += length - 1)
  {
    int front = back == 0 ? 1 : back - 1;
    piece_t line[] = { P_FLAG, P_BOMB, P_BOMB, P_BOMB, P8, P_SPY, piece_t(top_rank(dice)),
                       piece_t(mid_rank(dice)), piece_t(mid_rank(dice)), piece_t(mid_rank(dice)) };
    cout << "Setting up " << (back == 0 ? "blue" : "red") << "\n";

    for (int i = 0; i < 2 * length; i++)
      swap(line[i], line[spot(dice)]);

    // if the flag ended up in front, trade it with the piece behind it
    for (int c = 0; c < length - 1; c++)
      if (line[length + c] == P_FLAG)
        swap(line[length + c], line[c]);

    for (int c = 0; c < length; c++)
    {
      what[back][c] = line[c];
      what[front][c] = line[length + c];
      who[back][c] = who[front][c] = back == 0 ? BLUE : RED;
    }
  }
}

// print: shows the board in color
void print(piece_t what[LENGTH][LENGTH], color_t who[LENGTH][LENGTH], const int length)
{
  cout << "    1  2  3  4  5\n";
  for (int r = 0; r < length; r++)
  {
    cout << "ABCDE"[r] << ":";
    for (int c = 0; c < length; c++)
      cout << "  \033[" << who[r][c] << "m" << "-12345678SBF"[what[r][c]] << "\033[0m";
    cout << "\n";
  }
}

int main()
{
  piece_t what[LENGTH][LENGTH];
  color_t who[LENGTH][LENGTH];

  who_am_i();
  how_to_play();
  reset(what, who, LENGTH);
  shuffle_in(what, who, LENGTH);
  print(what, who, LENGTH);
}
