/* The subcommands. Each takes the arguments after its name, and gives the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

enum { EXIT_USAGE = 2 }; /* the command line, or the expression on it, makes no sense */

int explain_command(int count, char **arguments);
int grade_command(int count, char **arguments);
int info_command(int count, char **arguments);
int learn_command(int count, char **arguments);
int predict_command(int count, char **arguments);
int show_command(int count, char **arguments);
int train_command(int count, char **arguments);

extern const char *program_name; /* by which this program was started */
void end_on_library_errors(void);

#endif
