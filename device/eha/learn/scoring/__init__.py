"""Models and labelled clips → scores, and the report of them."""
