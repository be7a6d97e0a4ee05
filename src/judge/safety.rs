//! The check `safety/bounds`: what the sanitizers saw, in plain words.
