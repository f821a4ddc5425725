/* A mapping as the files that launchers read. */
#pragma once

#include "backend/machines/mapping/report.h"

/* `hosts` names the nodes in order, as many as nodes_used. */
void write_rankfile(const Comparison *comparison, const GPtrArray *hosts, GString *out);
void write_slurm_hosts(const Comparison *comparison, const GPtrArray *hosts, GString *out);
