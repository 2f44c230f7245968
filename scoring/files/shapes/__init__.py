"""COCO, YOLO, Pascal VOC and labelme files. Each has one parser, which serves for truth and predictions."""
