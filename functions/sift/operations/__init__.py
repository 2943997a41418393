"""What sift can be asked to do. `table` lists the operations that every door offers."""
