from ..reconstruction.change_training import Recipe, Sample, Trained, directed, train

__all__ = ["Recipe", "Sample", "Trained", "directed", "train"]
