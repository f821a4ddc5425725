/* The release. */
#pragma once

#define DOALL_VERSION "0.1.0"
#define DOALL_DATE "2027-01-02"
#define DOALL_VERSION_LINE "doall " DOALL_VERSION
