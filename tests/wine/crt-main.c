/* A program's entry point. It is apart from crt.c so that a DLL, such as a proc-macro, links without a `main`. */
int main(int, char **);
__declspec(dllimport) void exit(int);
void run_constructors(void);
void mainCRTStartup(void) { run_constructors(); exit(main(0, 0)); } /* std reads the command line itself. */
