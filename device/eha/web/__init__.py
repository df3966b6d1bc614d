"""The pages for the child and the carer. Nothing here imports OpenCV."""
