from .causal.skeleton import MAX_TRIES

__all__ = ["MAX_TRIES"]
