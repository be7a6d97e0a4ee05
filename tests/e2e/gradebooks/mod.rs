//! gradebooks
