/* The subcommands. Each takes the arguments after its name, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int explain_command(int count, char **arguments);
int export_command(int count, char **arguments);
int grade_command(int count, char **arguments);
int info_command(int count, char **arguments);
int learn_command(int count, char **arguments);
int predict_command(int count, char **arguments);
int problems_command(int count, char **arguments);
int show_command(int count, char **arguments);
int train_command(int count, char **arguments);

/* From now on, an error in the library prints its cause and ends the program. */
void end_on_library_errors(void);

#endif
