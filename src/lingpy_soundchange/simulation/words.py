from known_answers.families import simulate_words

__all__ = ["simulate_words"]
