/*************************************************
 Author: Placeholder Pupil
 Section: 003     Date: 4/13
 This program makes the stratego board for hw 5
*************************************************/
#include <stdio.h>
#include <stdlib.h>

#define N 5

enum square { blank = ' ', flag = 'F', bomb = 'B', marshal = '1', general = '2', colonel = '3',
              major = '4', captain = '5', lieutenant = '6', sergeant = '7', miner = '8', spy = 'S',
              nocolor = 0, red = 1, blue = 4 };

/* my info */
void info()
{
	printf("************************************************\n");
	printf("* Computer Science and Engineering, CSCE 1030  *\n");
	printf("* Placeholder Pupil  pp0003  pupil@example.edu *\n");
	printf("************************************************\n");
}

/* the rules */
void intro()
{
	printf("\n1030 STRATEGO\n\n");
	printf("Pieces: Flag, 3 Bombs, Marshal or General, Miner, Spy and any 3 of\n");
	printf("Colonel, Major, Captain, Lieutentant, Sergeant.\n");
	printf("The spots are random but the Flag has to be on the back row.\n");
	printf("Red goes first. You can move 1 space or strike. Get the Flag to win.\n\n");
}

/* blank out both arrays */
void init(square p[N][N], square c[N][N], int n)
{
	printf("Initializing game board...\n");
	for (int i = 0; i < n * n; i++) {
		p[i / n][i % n] = blank;
		c[i / n][i % n] = nocolor;
	}
}

/* put the pieces down, blue and then red */
void assign(square p[N][N], square c[N][N], int n)
{
	for (int team = 0; team < 2; team++) {
		square army[10] = { flag, bomb, bomb, bomb, miner, spy };
		army[6] = (square)(marshal + rand() % 2);
		for (int k = 7; k < 10; k++)
			army[k] = (square)(colonel + rand() % 5);

		printf("Assigning %s pieces to the board ... \n", team == 0 ? "BLUE" : "RED");
		int placed = 0;
		while (placed < 10) {
			int depth = placed == 0 ? 0 : rand() % 2; /* 0 is the back row */
			int i = team == 0 ? depth : n - 1 - depth;
			int j = rand() % n;
			if (p[i][j] == blank) {
				p[i][j] = army[placed++];
				c[i][j] = team == 0 ? blue : red;
			}
		}
	}
}

/* print the board */
void show(square p[N][N], square c[N][N], int n)
{
	printf("    1 2 3 4 5\n  +-----------+\n");
	for (int i = 0; i < n; i++) {
		printf("%c |", 'A' + i);
		for (int j = 0; j < n; j++)
			printf("%c[1;3%dm %c%c[0m", 27, c[i][j], p[i][j], 27);
		printf(" |\n");
	}
	printf("  +-----------+\n");
}

int main()
{
	square p[N][N], c[N][N]; /* pieces and colors */

	info();
	intro();
	init(p, c, N);
	assign(p, c, N);
	show(p, c, N);
	return 0;
}
