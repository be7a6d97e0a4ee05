// castle.cpp
// The map holds one letter a cell: . empty, R rock, W water, A and B castles, a and b soldiers.
#include "castle.h"

bool Open(char world[20][40], int r, int c)
{
	if (r < 0 || r > 19 || c < 0 || c > 39)
		return false;
	return world[r][c] == '.';
}

// Changes r and c by one step in the team's direction number way.
void Look(char team, int way, int& r, int& c)
{
	int forward = (team == 'a') ? 1 : -1;
	switch (way)
	{
	case 1: c += forward; break;
	case 2: r += forward; c += forward; break;
	case 3: r += forward; break;
	case 4: r -= forward; break;
	case 5: r -= forward; c += forward; break;
	}
}

void Recruit(char world[20][40], char team, int castleR, int castleC, int rows[], int cols[], int& total)
{
	for (int way = 1; way <= 5; way++)
	{
		int r = castleR, c = castleC;
		Look(team, way, r, c);
		if (Open(world, r, c))
		{
			world[r][c] = team;
			rows[total] = r;
			cols[total] = c;
			total++;
			break;
		}
	}
}

void March(char world[20][40], char team, int rows[], int cols[], int total, int targetR, int targetC, int& targetHealth)
{
	for (int i = 0; i < total; i++)
	{
		if (hypot(rows[i] - targetR, cols[i] - targetC) < 1.5)
		{
			if (targetHealth != 0)
				targetHealth--;
			continue;
		}
		double shortest = 999;
		int newR = rows[i], newC = cols[i];
		for (int way = 1; way <= 5; way++)
		{
			int r = rows[i], c = cols[i];
			Look(team, way, r, c);
			double length = sqrt(pow(r - targetR, 2) + pow(c - targetC, 2));
			if (Open(world, r, c) && length <= shortest)
			{
				shortest = length;
				newR = r;
				newC = c;
			}
		}
		world[rows[i]][cols[i]] = '.';
		world[newR][newC] = team;
		rows[i] = newR;
		cols[i] = newC;
	}
}

void Draw(ofstream& fout, char world[20][40], int healthA, int totalA, int healthB, int totalB)
{
	fout << "  ";
	for (int c = 0; c < 40; c++)
		fout << setw(3) << c;
	fout << endl;
	for (int r = 0; r < 20; r++)
	{
		fout << setw(2) << r;
		for (int c = 0; c < 40; c++)
		{
			switch (world[r][c])
			{
			case 'R': fout << " **"; break;
			case 'W': fout << " ~~"; break;
			case 'A': fout << " C1"; break;
			case 'B': fout << " C2"; break;
			case 'a': fout << " 1S"; break;
			case 'b': fout << " 2S"; break;
			default: fout << "  -";
			}
		}
		fout << endl;
	}
	fout << "Castle 1 >> Health: " << healthA << " >> Soldiers: " << totalA;
	fout << " ~~**~~ Castle 2 >> Health: " << healthB << " >> Soldiers: " << totalB << endl;
}

void defense(string inputFile, string outputFile)
{
	ifstream fin(inputFile);
	ofstream fout(outputFile);
	char world[20][40];
	for (int i = 0; i < 800; i++)
		world[i / 40][i % 40] = '.';

	int rowA = -1, colA = -1, rowB = -1, colB = -1, healthA = 0, healthB = 0, numSoldiers = 0;
	string label, comma;
	while (fin >> label)
	{
		int r, c;
		if (label == "C1H") fin >> healthA;
		else if (label == "C2H") fin >> healthB;
		else if (label == "NumSoldiers") fin >> numSoldiers;
		else if (fin >> r >> comma >> c && Open(world, r, c))
		{
			if (label == "C1") { world[r][c] = 'A'; rowA = r; colA = c; }
			else if (label == "C2") { world[r][c] = 'B'; rowB = r; colB = c; }
			else world[r][c] = label[0];
		}
		else if (label == "C1" || label == "C2")
		{
			if (r < 0 || r > 19 || c < 0 || c > 39)
				fout << "Error: during loading, one of the castles was off the board." << endl;
			else
				fout << "Error: during loading, one of the castles was placed on a covered cell." << endl;
			return;
		}
	}
	if (rowA == -1 || rowB == -1)
	{
		fout << "Error: during loading, one of the castles was missing from the input file." << endl;
		return;
	}

	int rowsA[5], colsA[5], rowsB[5], colsB[5], totalA = 0, totalB = 0;
	Draw(fout, world, healthA, totalA, healthB, totalB);
	for (int turn = 1; turn <= 1000 && healthA > 0 && healthB > 0; turn++)
	{
		if (totalA < numSoldiers) Recruit(world, 'a', rowA, colA, rowsA, colsA, totalA);
		if (totalB < numSoldiers) Recruit(world, 'b', rowB, colB, rowsB, colsB, totalB);
		March(world, 'a', rowsA, colsA, totalA, rowB, colB, healthB);
		March(world, 'b', rowsB, colsB, totalB, rowA, colA, healthA);
		fout << "Step: " << turn << endl;
		Draw(fout, world, healthA, totalA, healthB, totalB);
	}
	if (healthA > 0 && healthB == 0)
		fout << "Castle 1 won. It's health was: " << healthA << endl;
	else if (healthB > 0 && healthA == 0)
		fout << "Castle 2 won. It's health was: " << healthB << endl;
	else
		fout << "Draw " << healthA << " " << healthB << endl;
}
