"""`lenet train finetune`: from a model and a user's images to a complete model folder."""
