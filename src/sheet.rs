//! Reads and writes spreadsheets as Excel, LibreOffice and the LMSs save them.
