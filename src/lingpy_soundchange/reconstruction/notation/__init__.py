"""Learning from given proto-forms to write the missing ones in the linguist's own notation."""
