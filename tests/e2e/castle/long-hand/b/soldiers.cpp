/* soldiers.cpp
 * Everything the soldiers do. The left army is castle 1's, the right is castle 2's.
 */
#include "castle.h"
#include <cmath>
using namespace std;

/* True if the spot is on the field and nothing is there. */
bool is_open(char field[][40], int y, int x)
{
    if (y < 0 || y >= 20 || x < 0 || x >= 40)
        return false;
    return field[y][x] == '.';
}

/* Puts a new soldier on the field and at the end of its army. */
void add_soldier(char field[][40], int y, int x, char letter, int army[][2], int& size)
{
    field[y][x] = letter;
    army[size][0] = y;
    army[size][1] = x;
    size++;
}

void spawn_left_army(char field[][40], int y, int x, int army[][2], int& size)
{
    if (is_open(field, y, x + 1))
        add_soldier(field, y, x + 1, 'a', army, size);
    else if (is_open(field, y + 1, x + 1))
        add_soldier(field, y + 1, x + 1, 'a', army, size);
    else if (is_open(field, y + 1, x))
        add_soldier(field, y + 1, x, 'a', army, size);
    else if (is_open(field, y - 1, x))
        add_soldier(field, y - 1, x, 'a', army, size);
    else if (is_open(field, y - 1, x + 1))
        add_soldier(field, y - 1, x + 1, 'a', army, size);
}

void spawn_right_army(char field[][40], int y, int x, int army[][2], int& size)
{
    if (is_open(field, y, x - 1))
        add_soldier(field, y, x - 1, 'b', army, size);
    else if (is_open(field, y - 1, x - 1))
        add_soldier(field, y - 1, x - 1, 'b', army, size);
    else if (is_open(field, y - 1, x))
        add_soldier(field, y - 1, x, 'b', army, size);
    else if (is_open(field, y + 1, x))
        add_soldier(field, y + 1, x, 'b', army, size);
    else if (is_open(field, y + 1, x - 1))
        add_soldier(field, y + 1, x - 1, 'b', army, size);
}

void left_army_turn(char field[][40], int army[][2], int size, int enemy_y, int enemy_x, int& enemy_hp)
{
    for (int s = 0; s < size; s++)
    {
        int y = army[s][0];
        int x = army[s][1];

        // diagonal is 1.41 so this covers all 8 spots
        if (sqrt(pow(y - enemy_y, 2) + pow(x - enemy_x, 2)) < 1.5)
        {
            enemy_hp--;
            if (enemy_hp < 0)
                enemy_hp = 0;
            continue;
        }

        // 1000 means blocked
        double right = 1000, down_right = 1000, down = 1000, up = 1000, up_right = 1000;
        if (is_open(field, y, x + 1))
            right = sqrt(pow(y - enemy_y, 2) + pow(x + 1 - enemy_x, 2));
        if (is_open(field, y + 1, x + 1))
            down_right = sqrt(pow(y + 1 - enemy_y, 2) + pow(x + 1 - enemy_x, 2));
        if (is_open(field, y + 1, x))
            down = sqrt(pow(y + 1 - enemy_y, 2) + pow(x - enemy_x, 2));
        if (is_open(field, y - 1, x))
            up = sqrt(pow(y - 1 - enemy_y, 2) + pow(x - enemy_x, 2));
        if (is_open(field, y - 1, x + 1))
            up_right = sqrt(pow(y - 1 - enemy_y, 2) + pow(x + 1 - enemy_x, 2));

        if (right == 1000 && down_right == 1000 && down == 1000 && up == 1000 && up_right == 1000)
            continue; // stuck

        field[y][x] = '.';
        if (right <= down_right && right <= down && right <= up && right <= up_right)
            x++;
        else if (down_right <= down && down_right <= up && down_right <= up_right)
        {
            y++;
            x++;
        }
        else if (down <= up && down <= up_right)
            y++;
        else if (up <= up_right)
            y--;
        else
        {
            y--;
            x++;
        }
        field[y][x] = 'a';
        army[s][0] = y;
        army[s][1] = x;
    }
}

void right_army_turn(char field[][40], int army[][2], int size, int enemy_y, int enemy_x, int& enemy_hp)
{
    for (int s = 0; s < size; s++)
    {
        int y = army[s][0];
        int x = army[s][1];

        // diagonal is 1.41 so this covers all 8 spots
        if (sqrt(pow(y - enemy_y, 2) + pow(x - enemy_x, 2)) < 1.5)
        {
            enemy_hp--;
            if (enemy_hp < 0)
                enemy_hp = 0;
            continue;
        }

        // 1000 means blocked
        double left = 1000, up_left = 1000, up = 1000, down = 1000, down_left = 1000;
        if (is_open(field, y, x - 1))
            left = sqrt(pow(y - enemy_y, 2) + pow(x - 1 - enemy_x, 2));
        if (is_open(field, y - 1, x - 1))
            up_left = sqrt(pow(y - 1 - enemy_y, 2) + pow(x - 1 - enemy_x, 2));
        if (is_open(field, y - 1, x))
            up = sqrt(pow(y - 1 - enemy_y, 2) + pow(x - enemy_x, 2));
        if (is_open(field, y + 1, x))
            down = sqrt(pow(y + 1 - enemy_y, 2) + pow(x - enemy_x, 2));
        if (is_open(field, y + 1, x - 1))
            down_left = sqrt(pow(y + 1 - enemy_y, 2) + pow(x - 1 - enemy_x, 2));

        if (left == 1000 && up_left == 1000 && up == 1000 && down == 1000 && down_left == 1000)
            continue; // stuck

        field[y][x] = '.';
        if (left <= up_left && left <= up && left <= down && left <= down_left)
            x--;
        else if (up_left <= up && up_left <= down && up_left <= down_left)
        {
            y--;
            x--;
        }
        else if (up <= down && up <= down_left)
            y--;
        else if (down <= down_left)
            y++;
        else
        {
            y++;
            x--;
        }
        field[y][x] = 'b';
        army[s][0] = y;
        army[s][1] = x;
    }
}
