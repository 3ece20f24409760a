"""The logic-constrained pointer network of Maji et al. (2020), on frozen chunk vectors."""
