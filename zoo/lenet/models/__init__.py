"""Names, the record, folders, cards and the Hub: vets and opens any kind of model."""
