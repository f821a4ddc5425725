/* Estimates from repeated measurements. */
#pragma once

typedef struct {
    double low, high;
} Interval;

typedef struct {
    int count;        /* of the samples that were kept */
    double mean;      /* of those */
    double deviation; /* of those */
    double error;     /* the standard error of the mean */
} Summary;

/* Drops the share `trim` of the samples, rounded down, from each end. Two must remain. */
Summary summarize(const double *samples, int count, double trim);

/* The t for which Student's distribution puts `confidence`, such as 0.95, within -t to t. */
double student_t(double confidence, int degrees_of_freedom);

Interval mean_interval(Summary summary, double confidence);

/* For numerator.mean / denominator.mean, both positive. */
Interval ratio_interval(Summary numerator, Summary denominator, double confidence);
