/* Welford's running variance, trimmed means, and Student's t intervals. */
#include "support/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* Welford's method keeps its accuracy where the spread is tiny beside the mean. */
typedef struct {
    int count;
    double mean, squares; /* the sum of squared distances from the mean */
} Moments;

static void moments_add(Moments *moments, double sample)
{
    double distance = sample - moments->mean;

    moments->count++;
    moments->mean += distance / moments->count;
    moments->squares += distance * (sample - moments->mean);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* What survives trimming is closer together than chance would have it, so its own spread would
 * make intervals too narrow. The error comes from all the samples, with the trimmed ones moved to
 * the nearest that was kept (Tukey and McLaughlin). */
Summary summarize(const double *samples, int count, double trim)
{
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    int first = (int)(trim * count), last = count - 1 - first;
    Moments kept = {0}, winsorized = {0};

    g_assert(first < last);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    for (int i = 0; i < count; i++) {
        moments_add(&winsorized, sorted[CLAMP(i, first, last)]);
        if (i >= first && i <= last)
            moments_add(&kept, sorted[i]);
    }
    return (Summary){
        .count = kept.count,
        .mean = kept.mean,
        .deviation = sqrt(kept.squares / (kept.count - 1)),
        .error = sqrt(winsorized.squares / kept.count / (kept.count - 1)),
    };
}

/* The probability within -t to t, where t = sqrt(degrees) tan(angle). For whole degrees of freedom
 * it is a finite series in the cosine of the angle. */
static double central_probability(double angle, int degrees)
{
    double cosine = cos(angle), sum = 0, term = degrees % 2 ? cosine : 1;

    for (int power = degrees % 2; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double student_t(double confidence, int degrees_of_freedom)
{
    enum { HALVINGS = 60 };
    double low = 0, high = G_PI_2;

    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;

        if (central_probability(middle, degrees_of_freedom) < confidence)
            low = middle;
        else
            high = middle;
    }
    return sqrt(degrees_of_freedom) * tan(low);
}

Interval mean_interval(Summary summary, double confidence)
{
    double reach = student_t(confidence, summary.count - 1) * summary.error;

    return (Interval){summary.mean - reach, summary.mean + reach};
}

/* Relative errors add in quadrature in the ratio's logarithm, so both ends stay positive. The
 * smaller count gives the degrees of freedom, which errs on the wide side. */
Interval ratio_interval(Summary numerator, Summary denominator, double confidence)
{
    double ratio = numerator.mean / denominator.mean;
    double error = hypot(numerator.error / numerator.mean, denominator.error / denominator.mean);
    double factor = exp(student_t(confidence, MIN(numerator.count, denominator.count) - 1) * error);

    return (Interval){ratio / factor, ratio * factor};
}
