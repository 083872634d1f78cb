/* An LSTM learns to predict the next value of a time series. Then it forecasts far ahead, by
 * reading its own predictions. */
#include <math.h>

#include "common.h"

/* The training data is cut into STREAMS parts of LENGTH values, which are read side by side. */
enum { STREAMS = 16, LENGTH = 1000, WINDOW = 50, HIDDEN = 48, TRAIN = STREAMS * LENGTH };
enum { CONTEXT = 50, HORIZON = 50, TOTAL = TRAIN + 1 + CONTEXT + HORIZON };

/* The Mackey-Glass equation dx/dt = 0.2 x(t - 17) / (1 + x(t - 17)^10) - 0.1 x is chaotic: it never
 * repeats. Euler's method solves it here. The series is every fourth value, scaled and noisy. */
static void make_series(sg_graph *g, float series[TOTAL])
{
    enum { DELAY = 17, EVERY = 4 };
    static double x[TOTAL * EVERY + DELAY + 1] = {[DELAY] = 1.2};
    for (int t = 0; t < TOTAL * EVERY; t++) {
        x[t + DELAY + 1] = 0.9 * x[t + DELAY] + 0.2 * x[t] / (1 + pow(x[t], 10));
        if (t % EVERY == 0)
            series[t / EVERY] = (float)(4 * (x[t + DELAY] - 0.9) + 0.2 * (sg_random(g) - 0.5));
    }
}

typedef struct {
    sg_layer *recurrent, *output;
} forecaster;

static forecaster forecaster_new(sg_graph *g, int64_t hidden, sg_dtype type)
{
    forecaster net;
    net.recurrent = sg_lstm_layer(g, "recurrent", 1, hidden, .dtype = type);
    net.output = sg_linear_layer(g, "output", hidden, 1, .dtype = type);
    return net;
}

/* For each value of x (batch, steps, 1), predicts the next one. It also advances the states. */
static sg_tensor *predict(forecaster net, sg_tensor *x, sg_tensor **h, sg_tensor **c)
{
    return sg_apply(net.output, sg_recur(net.recurrent, x, h, c));
}

/* Truncated backpropagation through time. The states carry over from one window to the next, but as
 * constants. So the gradient stops at the start of the window, and memory does not grow. */
static void train(sg_graph *g, forecaster net, const float *series, options o)
{
    sg_array inputs = sg_view(series, SG_SHAPE(STREAMS, LENGTH, 1));
    sg_array targets = sg_view(series + 1, inputs.shape);
    sg_optimizer *opt = sg_adam(g, 0);
    monitor m = monitor_new(o, LENGTH / WINDOW);
    for (int64_t epoch = 0; epoch < o.epochs; epoch++) {
        sg_tensor *h = NULL, *c = NULL; /* zeros */
        for (int t = 0; t < LENGTH; t += WINDOW) {
            sg_tensor *x = sg_slice(sg_const(g, inputs), 1, t, t + WINDOW);
            sg_tensor *y = sg_slice(sg_const(g, targets), 1, t, t + WINDOW);
            sg_tensor *loss = sg_mse(predict(net, x, &h, &c), y);
            sg_zero_grad(g);
            sg_backward(loss);
            opt->lr = 0.02 * sg_cosine_schedule(m.done, m.steps);
            sg_update(opt);
            monitor_step(&m, sg_item(loss));
            sg_graph_reset_except(g, &h, &c);
        }
    }
    monitor_finish(&m);
}

/* The network reads CONTEXT values that it was not trained on, and forecasts the next HORIZON. */
static void forecast(sg_graph *g, forecaster net, const float *series, const char *path)
{
    sg_plot *plot = sg_plot_new("A forecast by an LSTM", "time", "value");
    for (int t = 0; t < CONTEXT + HORIZON; t++)
        sg_plot_curve(plot, "series", t, series[t]);
    sg_grad_enabled(g, false);
    sg_tensor *x = sg_const(g, sg_view(series, SG_SHAPE(1, CONTEXT, 1))), *h = NULL, *c = NULL;
    double error = 0, baseline = 0;
    for (int t = CONTEXT; t < CONTEXT + HORIZON; t++) {
        x = sg_slice(predict(net, x, &h, &c), 1, -1, x->data.shape.dim[1]); /* the last step */
        sg_plot_curve(plot, "forecast", t, sg_item(x));
        error += fabs(sg_item(x) - series[t]) / HORIZON;
        baseline += fabsf(series[t]) / HORIZON;
        sg_graph_reset_except(g, &x, &h, &c);
    }
    printf("Mean error over %d steps ahead: %.3f. A forecast of 0 has %.3f.\n", HORIZON, error,
           baseline);
    sg_plot_save(plot, path);
    sg_plot_free(plot);
    printf("The forecast is plotted in %s\n", path);
}

int main(int argc, char **argv)
{
    options o =
        read_options(argc, argv,
                     (options){"lstm", "An LSTM learns a chaotic time series, and forecasts it.",
                               .plot = "lstm-loss.svg", .epochs = 30, .output = "lstm-forecast.svg",
                               .output_is = "the SVG file for a plot of the forecast"});
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    static float series[TOTAL];
    make_series(g, series);
    forecaster net = forecaster_new(g, HIDDEN, SG_F32);
    train(g, net, series, o);
    forecast(g, net, series + TRAIN + 1, o.output);
    sg_graph_free(g);
    return 0;
}
