"""SG-GEC in torch. Equation numbers are those of Wan and Wan 2021."""
