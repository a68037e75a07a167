"""Who passed words to whom: the methods of Dellert (2019), and a learned one."""
