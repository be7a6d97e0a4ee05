#include <string>
using namespace std;
void defense(string input,string output);
