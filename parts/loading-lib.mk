# Sources of the library
