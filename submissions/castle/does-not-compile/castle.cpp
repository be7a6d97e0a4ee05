#include "castle.h"
#include <fstream>

void wipe(string b[20][40]){
    for(int i=0;i<20;i++)
        for(int j=0;j<40;j++)
            b[i][j]="-";
}

void readit(string name,string b[20][40]){
    ifstream f(name);
    string what;
    int i,j;
    char junk;
    while(f>>what>>i>>junk>>j){
        if(what=="Rock") b[i][j]="**";
        else if(what=="Water") b[i][j]="~~";
        else b[i][j]=what;
    }
}

void printit(string name,string b[20][40]){
    ofstream f(name);
    for(int i=0;i<20;i++){
        f<<i;
        for(int j=0;j<40;j++) f<<" "<<b[i][j];
        f<<endl;
    }
}

void defense(string input,string output){
    string board[20][40];
    wipe(board);
    readit(input,board);
    //TODO soldiers
    printit(output,bord);
}
