//! Turns findings into points: the rubric, partial credit, marks and the late policy.
