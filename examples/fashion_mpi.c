/* Data-parallel training: several processes, which MPI calls ranks, train the network of fashion.c
 * together. Each has a copy of the network, and computes the gradient for its part of every batch.
 * The parts add up to the gradient of the whole batch, so every rank takes the same step.
 *
 *     mpiexec -n 2 examples/fashion_mpi
 */
#include <mpi.h>

#include "common.h"
#include "fashion_data.h"

enum { HIDDEN = 256, BATCH = 128, REPORT_EVERY = 50 };

typedef struct {
    sg_layer *hidden, *output;
} network;

/* Maps uint8 images (n, 28, 28) to logits (n, 10). */
static sg_tensor *logits_of(network net, sg_tensor *images)
{
    sg_tensor *x = sg_div(sg_cast(sg_reshape(images, SG_SHAPE(-1, PIXELS)), SG_F32), 255);
    return sg_apply(net.output, sg_relu(sg_apply(net.hidden, x)));
}

/* This rank's term of the batch's mean loss: the mean over its own rows, times their share of the
 * batch. If there are more ranks than rows, some have no rows, and their term is 0. */
static double backward_on_own_rows(network net, sg_tensor *images, sg_tensor *labels)
{
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int64_t rows = sg_count(labels->data);
    int64_t start = rows * rank / ranks, end = rows * (rank + 1) / ranks;
    if (start == end)
        return 0;
    sg_tensor *logits = logits_of(net, sg_slice(images, 0, start, end));
    sg_tensor *mean = sg_cross_entropy(logits, sg_slice(labels, 0, start, end));
    sg_tensor *term = sg_mul(mean, (double)(end - start) / (double)rows);
    sg_backward(term);
    return sg_item(term);
}

/* An all-reduce adds the numbers of all ranks, and gives the sums to every rank. */
static void sum_over_ranks(sg_graph *g, sg_array vector, double *loss)
{
    sg_get_grads(g, vector);
    MPI_Allreduce(MPI_IN_PLACE, vector.data, (int)sg_count(vector), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
    sg_set_grads(g, vector);
    MPI_Allreduce(MPI_IN_PLACE, loss, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    options o = read_options(argc, argv,
                             (options){"fashion_mpi",
                                       "Several processes train one network. Start them with "
                                       "mpiexec.\n" WHERE_THE_DATA_IS,
                                       .plot = "fashion-mpi-loss.svg", .epochs = 3});
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    dataset data = dataset_load();

    /* With the same seed, all ranks have the same initial weights and the same batches. */
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    network net;
    net.hidden = sg_linear_layer(g, "hidden", PIXELS, HIDDEN);
    net.output = sg_linear_layer(g, "output", HIDDEN, CLASSES);
    sg_optimizer *opt = sg_sgd(g, 0.02);
    opt->momentum = 0.9;
    sg_batches *batches = sg_batches_new(g, data.train.images, data.train.labels, BATCH);
    sg_array vector = sg_array_new(SG_F32, SG_SHAPE(sg_flat_count(g)));
    sg_plot *plot = sg_plot_new(o.name, "step", "loss");

    for (int epoch = 0, step = 0; epoch < o.epochs; epoch++)
        for (sg_tensor *images, *labels; sg_next_batch(batches, &images, &labels); step++) {
            sg_zero_grad(g);
            double loss = backward_on_own_rows(net, images, labels);
            sum_over_ranks(g, vector, &loss);
            sg_update(opt);
            sg_graph_reset(g);
            if (rank == 0 && step % REPORT_EVERY == 0) {
                printf("step %4d  loss %.6f\n", step, loss);
                sg_plot_curve(plot, "training", step, loss);
            }
        }

    if (rank == 0) {
        sg_tensor *logits = logits_of(net, sg_const(g, data.test.images));
        printf("Test accuracy on %s: %.1f%%\n", data.name,
               100 * sg_accuracy(logits, sg_const(g, data.test.labels)));
        sg_plot_save(plot, o.plot);
        printf("The loss is plotted in %s\n", o.plot);
    }
    sg_plot_free(plot);
    sg_array_free(vector);
    sg_graph_free(g);
    dataset_free(data);
    MPI_Finalize();
    return 0;
}
