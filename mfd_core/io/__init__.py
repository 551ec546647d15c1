"""Reading and writing graphs: one module a format, and the detection that picks among them."""
