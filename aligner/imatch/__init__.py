"""iMATCH (Tekumalla and Sharmistha 2016): lexical similarity, a many-to-many ILP, and random forests."""
