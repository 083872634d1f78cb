#include "config.h" /* first, since it asks for the POSIX functions */

#include "fit.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "../common/interrupts.h"

enum { MOST_EPOCHS = 500 };
static const double weight_decay = 0.01;

static score score_on(const network *net, examples e)
{
    sg_array outputs = outputs_for(net, e.x);
    int64_t rows = outputs.shape.dim[0], width = outputs.shape.dim[1];
    score total = {0};
    for (int64_t r = 0; r < rows; r++) {
        const float *out = (const float *)outputs.data + r * width;
        if (e.y.dtype == SG_I64) {
            int64_t label = ((const int64_t *)e.y.data)[r];
            total.loss += log_sum_exp(out, width) - out[label];
            total.accuracy += argmax(out, width) == label;
        } else {
            total.loss += pow((double)*out - ((const float *)e.y.data)[r], 2);
        }
    }
    sg_array_free(outputs);
    return (score){total.loss / (double)rows, total.accuracy / (double)rows};
}

typedef struct {
    const network *net;
    sg_batches *batches;
    sg_optimizer *opt;
    sg_progress *bar; /* NULL unless standard error is a terminal */
    int64_t steps;
    char note[100];
} trainer;

/* Returns the mean training loss. */
static double train_one_epoch(trainer *t)
{
    sg_graph *g = t->net->graph;
    double total = 0, rows = 0;
    sg_tensor *x, *y;
    while (sg_next_batch(t->batches, &x, &y)) {
        sg_tensor *out = forward(t->net, x);
        sg_tensor *loss = y->data.dtype == SG_I64 ? sg_cross_entropy(out, y) : sg_mse(out, y);
        sg_zero_grad(g);
        sg_backward(loss);
        sg_update(t->opt);
        total += sg_item(loss) * (double)x->data.shape.dim[0];
        rows += (double)x->data.shape.dim[0];
        sg_graph_reset(g);
        if (t->bar)
            sg_progress_update(t->bar, ++t->steps, "%s", t->note);
        if (interrupted())
            break;
    }
    return total / rows;
}

/* Without a terminal, it prints epochs 1, 2, 4, 8 and so on, because the total is not known yet. */
static void show_epoch(trainer *t, sg_plot *plot, int64_t epoch, double loss, double validation)
{
    snprintf(t->note, sizeof t->note, "epoch %" PRId64 "  validation %.3g", epoch, validation);
    if (!t->bar && (epoch & (epoch - 1)) == 0)
        fprintf(stderr, "%s  training %.3g\n", t->note, loss);
    if (plot) {
        sg_plot_curve(plot, "training", (double)epoch, loss);
        sg_plot_curve(plot, "validation", (double)epoch, validation);
    }
}

static int64_t clamp(int64_t x, int64_t least, int64_t most)
{
    return x < least ? least : x > most ? most : x;
}

outcome fit(const network *net, model *m, examples training, examples validation, fit_options r)
{
    int64_t batch = r.batch ? r.batch : clamp(training.x.shape.dim[0] / 100, 32, 256);
    int64_t epochs = r.epochs ? r.epochs : MOST_EPOCHS;
    trainer t = {.net = net, .opt = sg_adam(net->graph, r.lr)};
    t.opt->weight_decay = weight_decay;
    t.batches = sg_batches_new(net->graph, training.x, training.y, batch);
    /* Early stopping: how many epochs to wait for a better one. Long epochs need fewer. */
    int64_t patience = r.epochs ? r.epochs : clamp(3000 / sg_batch_count(t.batches), 5, 50);

    signal(SIGPIPE, SIG_IGN); /* Ctrl-C may also end a `tee` that reads our output */
    catch_interrupts(RESUME_WAITS);
    if (isatty(STDERR_FILENO))
        t.bar = sg_progress_new(stderr, "train", epochs * sg_batch_count(t.batches));
    outcome o = {.best.loss = INFINITY};
    while (o.epochs < epochs && o.epochs - o.best_epoch < patience && !o.diverged && !o.signal) {
        double loss = train_one_epoch(&t);
        score now = score_on(net, validation);
        o.epochs++;
        o.diverged = !isfinite(loss) || !isfinite(now.loss);
        o.signal = caught_signal();
        if (!o.diverged && now.loss < o.best.loss) {
            o.best = now;
            o.best_epoch = o.epochs;
            copy_weights_to_model(net, m);
        }
        show_epoch(&t, r.plot, o.epochs, loss, now.loss);
    }
    sg_progress_free(t.bar);
    return o;
}
