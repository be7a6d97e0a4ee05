// homework5.cpp
// Example Learner, section 002, 15 April
// Deals out both armies for a small game of Stratego and draws the result.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <thread>
#include <vector>

constexpr int kBoardSize = 5;

enum class Rank : char {
  None = '.', Marshal = '1', General = '2', Colonel = '3', Major = '4', Captain = '5',
  Lieutenant = '6', Sergeant = '7', Miner = '8', Spy = 'S', Bomb = 'B', Flag = 'F'
};
enum class Team { Nobody, Blue, Red };

/** Says whose work this is. */
void showAuthor() {
  std::cout << "Name:\t\tExample Learner\n"
            << "EUID:\t\tel0002\n"
            << "Email:\t\tlearner@mail.example.edu\n"
            << "Department:\tCSCE\n"
            << "Course:\t\t1030\n\n";
}

/** Explains the game. */
void showRules() {
  std::cout << "Welcome to CSCE 1030 Stratego\n\n"
               "You are red and go first; I am blue. We each own a flag, three bombs, a mar-\n"
               "shal or a general, a miner, a spy, and three more drawn from colonel, major,\n"
               "captain, lieutenant and sergeant. Everything lands randomly, except that flags\n"
               "hide in the back-row. Each turn, either move one step (never di-\n"
               "agonally) or strike a neighbour. Low numbers beat high ones, miners dig up\n"
               "bombs, and spies take out marshals and generals. Find my flag to win!\n\n";
}

/** Prints a progress line, then waits a moment for effect. */
void announce(const std::string& step) {
  std::cout << step << " ... " << std::flush;
  std::this_thread::sleep_for(std::chrono::milliseconds(700));
  std::cout << "done\n";
}

/** Empties the board. */
void clearBoard(Rank ranks[][kBoardSize], Team teams[][kBoardSize], int size) {
  announce("Getting an empty board ready");
  for (int r = 0; r < size; ++r) {
    std::fill(ranks[r], ranks[r] + size, Rank::None);
    std::fill(teams[r], teams[r] + size, Team::Nobody);
  }
}

/** Returns ten shuffled pieces, with the flag among the first `size`. */
std::vector<Rank> drawArmy(std::mt19937& engine, int size) {
  std::uniform_int_distribution<int> leader('1', '2'), officer('3', '7'), column(0, size - 1);
  std::vector<Rank> army = {Rank::Bomb, Rank::Bomb, Rank::Bomb, Rank::Miner, Rank::Spy};
  army.push_back(static_cast<Rank>(leader(engine)));
  for (int i = 0; i < 3; ++i) army.push_back(static_cast<Rank>(officer(engine)));
  std::shuffle(army.begin(), army.end(), engine);
  army.insert(army.begin() + column(engine), Rank::Flag);
  return army;
}

/** Deals each army onto its back row and then its front row. */
void dealArmies(Rank ranks[][kBoardSize], Team teams[][kBoardSize], int size) {
  std::mt19937 engine(std::chrono::system_clock::now().time_since_epoch().count());
  for (Team team : {Team::Blue, Team::Red}) {
    const bool blue = team == Team::Blue;
    announce(blue ? "Placing the blue army" : "Placing the red army");
    const std::vector<Rank> army = drawArmy(engine, size);
    for (int i = 0; i < 2 * size; ++i) {
      const int r = blue ? i / size : size - 1 - i / size;
      ranks[r][i % size] = army[i];
      teams[r][i % size] = team;
    }
  }
}

/** Draws the board as a grid. */
void drawBoard(Rank ranks[][kBoardSize], Team teams[][kBoardSize], int size) {
  const std::string line = "   +---+---+---+---+---+\n";
  std::cout << "\n     1   2   3   4   5\n" << line;
  for (int r = 0; r < size; ++r) {
    std::cout << char('A' + r) << "  |";
    for (int c = 0; c < size; ++c) {
      if (teams[r][c] == Team::Blue) std::cout << "\x1b[94m";
      if (teams[r][c] == Team::Red) std::cout << "\x1b[91m";
      std::cout << ' ' << static_cast<char>(ranks[r][c]) << " \x1b[m|";
    }
    std::cout << '\n' << line;
  }
}

int main() {
  Rank ranks[kBoardSize][kBoardSize];
  Team teams[kBoardSize][kBoardSize];

  showAuthor();
  showRules();
  clearBoard(ranks, teams, kBoardSize);
  dealArmies(ranks, teams, kBoardSize);
  drawBoard(ranks, teams, kBoardSize);
}
