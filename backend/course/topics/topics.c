/* The table of topics. */
#include "backend/course/topics/topics.h"

static const Topic topics[] = {
    {"dependences", "classify the dependences", pose_dependences},
    {"vectors", "distance and direction vectors", pose_vectors},
    {"legality", "is this transform legal?", pose_legality},
    {"vectorize", "make this loop vectorizable", pose_vectorize},
    {"cascade", "cascade sums", pose_cascade},
    {"cyclic-reduction", "cyclic reduction", pose_cyclic_reduction},
    {"place", "transfers on a ring of memories", pose_place},
    {"pipeline", "a recurrence on a reconfigurable pipeline", pose_pipeline},
};

const Topic *topic_at(int index)
{
    return index < (int)G_N_ELEMENTS(topics) ? &topics[index] : NULL;
}
