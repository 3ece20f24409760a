"""The iSTS task (SemEval-2016 Task 2): pairs, links, file formats and the official metric."""
