/* Repeats the original's training run, from its initial weights and on its names. It prints the
 * loss of each step, and then the microseconds that a step takes.
 *
 *     microgpt values|float32|float64 tests/data
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "microgpt.h"

enum { STEPS = 1000, END = TOKENS - 1 }; /* END stands before and after each name */

static void require(bool condition, const char *path, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "microgpt: %s: %s\n", path, problem);
        exit(EXIT_FAILURE);
    }
}

static void read_weights(sg_graph *g, model *m, const char *kind, const char *folder)
{
    char path[4096], word[64], *end;
    snprintf(path, sizeof path, "%s/microgpt_weights.txt", folder);
    FILE *file = fopen(path, "r");
    require(file, path, "it cannot be opened");
    for (int i = 0; i < MATRICES; i++) {
        int64_t rows = i == TOKEN_TABLE || i == LOGITS ? TOKENS : i == UP ? HIDDEN : WIDTH;
        int64_t columns = i == DOWN ? HIDDEN : WIDTH;
        double numbers[HIDDEN * WIDTH];
        for (int k = 0; k < rows * columns; k++) {
            require(fscanf(file, "%63s", word) == 1, path, "it has too few numbers");
            numbers[k] = strtod(word, &end);
            require(*end == '\0', path, "it has a word that is not a number");
            if (strcmp(kind, "values") == 0)
                m->values[i][k] = sg_param(g, numbers[k], NULL);
        }
        sg_tensor *matrix = sg_const(g, sg_view(numbers, SG_SHAPE(rows, columns)));
        if (strcmp(kind, "values") != 0)
            m->tensors[i] = sg_param(
                g, sg_cast(matrix, strcmp(kind, "float32") == 0 ? SG_F32 : SG_F64)->data, NULL);
    }
    fclose(file);
}

/* After a header, each line is "step,name,loss". */
static void read_names(char names[STEPS][CONTEXT], const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/microgpt_loss.csv", folder);
    FILE *file = fopen(path, "r");
    require(file, path, "it cannot be opened");
    for (int step = 0; step < STEPS; step++) {
        char comma, problem[128];
        snprintf(problem, sizeof problem,
                 "line %d must be like 1,emma,3.4: a name has 1 to 15 letters from a to z",
                 step + 2);
        require(fscanf(file, "%*[^\n] %*[0-9],%15[a-z]%c", names[step], &comma) == 2 &&
                    comma == ',',
                path, problem);
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    require(argc == 3 && (!strcmp(argv[1], "values") || !strcmp(argv[1], "float32") ||
                          !strcmp(argv[1], "float64")),
            "usage", "microgpt values|float32|float64 DATA_FOLDER");
    static model m;
    static char names[STEPS][CONTEXT];
    static double losses[STEPS];
    sg_graph *g = sg_graph_new();
    read_weights(g, &m, argv[1], argv[2]);
    read_names(names, argv[2]);
    sg_optimizer *opt = sg_adam(g, 0);
    opt->beta1 = 0.85, opt->beta2 = 0.99;
    opt->update_unreached = true; /* the embedding of a letter that this name lacks moves too */

    clock_t start = clock();
    for (int step = 0; step < STEPS; step++, sg_graph_reset(g)) {
        int64_t tokens[CONTEXT + 1] = {END};
        int n = (int)strlen(names[step]) + 1;
        for (int t = 1; t <= n; t++)
            tokens[t] = t < n ? names[step][t - 1] - 'a' : END;
        sg_node *loss = m.tensors[0] ? &loss_of_tensors(g, &m, tokens, n)->node
                                     : &loss_of_values(&m, tokens, n)->node;
        losses[step] = sg_item(loss);
        sg_zero_grad(g);
        sg_backward(loss);
        opt->lr = 0.01 * (1 - (double)step / STEPS);
        sg_update(opt);
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    for (int step = 0; step < STEPS; step++)
        printf("%d,%s,%.17g\n", step + 1, names[step], losses[step]);
    fprintf(stderr, "microgpt-%s %.1f\n", argv[1], 1e6 * seconds / STEPS);
    sg_graph_free(g);
    return 0;
}
