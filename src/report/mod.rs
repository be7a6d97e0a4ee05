//! Shows results to people, one file for each format. Reports read nothing but the results.
