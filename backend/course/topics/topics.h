/* The topics of the exercises. exercise/exercise.h says what each must do. */
#pragma once

#include "backend/course/exercise/exercise.h"

const Topic *topic_at(int index); /* NULL after the last */

void pose_dependences(Exercise *exercise);
void pose_vectors(Exercise *exercise);
void pose_legality(Exercise *exercise);
void pose_vectorize(Exercise *exercise);
void pose_cascade(Exercise *exercise);
void pose_cyclic_reduction(Exercise *exercise);
void pose_place(Exercise *exercise);
void pose_pipeline(Exercise *exercise);
